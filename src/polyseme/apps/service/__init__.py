"""The HTTP service and its page. All but `policy` need the `serve` extra."""
