"""Rows past memory: each batch becomes a tally, the tallies add, and the usual analyses run on their sum."""
