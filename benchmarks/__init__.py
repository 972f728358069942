"""Whole-process timings. docs/performance.md says how to run them, and holds the figures."""
