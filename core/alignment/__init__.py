"""Alignment of two sequences in time."""
