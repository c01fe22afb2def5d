"""From clicks on a few frames to the camera on every frame."""
