"""Motrellis joins video of people to motion capture."""
