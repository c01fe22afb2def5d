"""Training and using a recognizer, from the Label workspace."""
