"""Scorers and significance tests."""
