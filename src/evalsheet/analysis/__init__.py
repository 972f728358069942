"""An analysis takes a study and yields records, or the reason why it was skipped."""
