"""A sample is some rows, tallied for one family of metrics. It knows which interval and which test suit them."""
