"""The search for weak spots: slices that nobody named, in which the model is at fault."""
