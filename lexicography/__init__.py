"""Maintains `dictionary/`: work lists for its writers, their drafts, the alignment to WordNet, and the audit."""
