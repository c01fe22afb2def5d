"""Checks an installation. Packages are imported only inside a check, since any may be the fault."""
