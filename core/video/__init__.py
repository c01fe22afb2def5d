"""Frame-exact reading and writing of video."""
