"""What the tasks' guessers share: a survey of an unknown file, and the evidence in its names and values."""
