"""Each function draws one figure from Results, and says how to read it."""
