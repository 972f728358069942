"""Numbers and phrases as a reader sees them, shared by the findings and the documents."""
