"""People in 3D from their 2D tracks: the motion trellis, and what refines it."""
