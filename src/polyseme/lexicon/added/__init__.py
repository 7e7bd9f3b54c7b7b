"""Users' own lexicons: readers, the files that keep them, and their combination with the default lexicon."""
