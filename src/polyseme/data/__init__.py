"""Readers of the corpora, and the bridges to other libraries' wordnets."""
