"""Files, and tables in memory, to columns. Nothing here knows a task."""
