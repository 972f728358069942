"""Upkeep of the files in the repository that are made from the code."""
