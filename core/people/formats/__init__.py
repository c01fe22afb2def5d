"""Other detectors' files of keypoints and boxes, a module a format."""
