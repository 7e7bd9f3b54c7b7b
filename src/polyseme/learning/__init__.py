"""Teaching by example: labelled text in, an added lexicon out."""
