"""Two performances of one motion, side by side."""
