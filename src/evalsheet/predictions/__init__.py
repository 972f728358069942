"""Predictions bound to their truth, of the kinds that several tasks share."""
