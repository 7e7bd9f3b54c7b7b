"""Reading passages from files, and writing documents to them."""
