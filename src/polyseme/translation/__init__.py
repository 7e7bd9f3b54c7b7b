"""From a word's scored senses to its best words in another language."""
