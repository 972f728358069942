"""A table to rows: their ids, groups, parts and times."""
