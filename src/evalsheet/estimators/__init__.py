"""An estimator holds one kind of tally of some rows, and knows which interval and test suit its metrics.

It tallies its rows when first asked. Its `from_tally` takes a tally that was made elsewhere, and then gives every
estimate, and every interval that needs no row.
"""
