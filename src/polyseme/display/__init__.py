"""Words as table rows and as HTML, for the writers and for notebooks."""
