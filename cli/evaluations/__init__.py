"""A module for each protocol of `motrellis evaluate`, whose function `command` is found by listing them."""
