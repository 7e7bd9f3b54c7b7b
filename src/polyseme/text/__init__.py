"""From a string to sentences of words with candidate senses."""
