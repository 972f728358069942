"""Predictions bound to their truth: which metrics they support on any rows, and what they are measured against."""
