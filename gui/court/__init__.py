"""The Court workspace."""
