"""The ant colony: its state, its kernel, and the voice that runs it over a batch."""
