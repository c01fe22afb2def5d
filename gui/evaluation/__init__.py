"""Scoring the search on a list of queries."""
