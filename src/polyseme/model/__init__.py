"""A model folder, and its pretrained encoder: fetched, converted to int8, and run without PyTorch."""
