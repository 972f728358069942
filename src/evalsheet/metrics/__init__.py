"""Each metric, declared once, as a function of an additive tally.

A tally's arrays may have leading axes, so one call gives an estimate, a thousand draws or every threshold.
"""
