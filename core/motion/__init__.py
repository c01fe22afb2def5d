"""Skeletons, takes and their files."""
