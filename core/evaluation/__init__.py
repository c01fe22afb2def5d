"""Protocols that measure the product on labelled data."""
