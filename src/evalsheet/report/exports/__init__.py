"""The formats other than the report itself."""
