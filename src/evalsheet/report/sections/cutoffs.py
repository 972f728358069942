"""The threshold tables of models with several classes or labels."""

PICKED = "A threshold picked from this table would look better here than it is. Check it on other rows."
