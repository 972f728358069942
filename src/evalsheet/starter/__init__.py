"""`evalsheet init`: a first card, guessed from a file of predictions."""
