"""Every use of a lemma in a corpus, grouped by meaning and sense."""
