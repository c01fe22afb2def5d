"""People in video: 2D keypoints and tracks."""
