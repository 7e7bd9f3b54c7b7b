"""The papers' tables. Each module is a command: `python -m experiments.NAME --help`."""
