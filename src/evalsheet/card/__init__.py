"""The model card: its schema, and loading it with line numbers for every complaint."""
