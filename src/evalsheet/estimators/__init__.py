"""An estimator tallies some rows for one family of metrics, and knows which interval and test suit them."""
