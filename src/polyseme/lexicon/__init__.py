"""Concepts, their words in every language, and the edges between them."""
