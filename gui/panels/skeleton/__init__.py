"""The 3D panel, and the figure for thumbnails."""
