"""The project file: what a person entered, with reversible edits."""
