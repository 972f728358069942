"""From Results, and nothing else, to documents."""
