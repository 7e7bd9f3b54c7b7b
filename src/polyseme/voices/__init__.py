"""Each voice gives every candidate of a batch one score."""
