"""Action intervals, their files and agreement between annotators."""
