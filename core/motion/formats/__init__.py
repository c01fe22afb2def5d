"""One module a motion file format. `loading.FORMATS` lists them."""
