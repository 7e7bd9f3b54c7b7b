"""Ways to join the voices' scores, and what to do without evidence."""
