"""Makes the shipped weights and parameters. `python -m training --help` runs every step."""
