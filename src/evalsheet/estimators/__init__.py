"""An estimator holds one kind of tally of some rows, and knows which interval and test suit its metrics.

It tallies its rows when first asked.
"""
