"""Several benchmarks in one report. Each is measured alone, and counts the same in the overall score."""
