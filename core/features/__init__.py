"""Per-frame descriptions of pose and motion."""
