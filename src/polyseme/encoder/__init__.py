"""A pretrained multilingual encoder: fetched, converted to int8, and run without PyTorch."""
