"""The Search workspace's other view: an attempt laid over a reference."""
