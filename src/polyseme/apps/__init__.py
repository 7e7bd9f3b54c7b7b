"""Thin layers over the tagger."""
