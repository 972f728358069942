"""Seeded simulations with known truth, run through evalsheet's own code. `python -m simulations` runs them all."""
