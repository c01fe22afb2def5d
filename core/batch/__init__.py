"""Work on many inputs: where it runs, what its outputs are called, and how it resumes."""
