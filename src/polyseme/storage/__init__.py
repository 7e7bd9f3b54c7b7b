"""Array bundles, atomic files, the data folder, and streams of lines, cells and XML."""
