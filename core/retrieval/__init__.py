"""The mocap library, its index and the search."""
