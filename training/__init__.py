"""Data in, model folders out. `python -m training --help` runs every step."""
