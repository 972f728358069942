"""Tallies of rows, and the metrics that are formulas on them.

A tally is made from plain arrays, and the tallies of two parts add up to that of the whole. Its arrays may have leading
axes, so one call of a formula gives an estimate, a thousand draws or every threshold.
"""
