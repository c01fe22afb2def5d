"""Public data and models that the user can fetch."""
