"""From 2D keypoints and a first guess to bodies that fit the picture and stand in the world."""
