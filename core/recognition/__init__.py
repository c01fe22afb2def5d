"""Classifiers and label suggestions."""
