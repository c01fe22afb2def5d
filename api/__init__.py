"""The functions at the package's top. They take paths or loaded things, and print nothing."""
