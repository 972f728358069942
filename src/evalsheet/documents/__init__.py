"""Each format's file, from the results and the sections of their task."""
