"""The Scene workspace: from people in a video to motion in 3D."""
