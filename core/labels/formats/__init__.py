"""One module for each label file format. `..files` lists them."""
