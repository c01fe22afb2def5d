"""Everything that Motrellis computes. No Qt and no printing."""
