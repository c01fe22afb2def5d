"""The generated demo."""
