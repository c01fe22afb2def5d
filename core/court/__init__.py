"""Courts, homographies, cameras and viewpoints."""
