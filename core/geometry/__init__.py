"""Projections and other geometry that several parts share."""
