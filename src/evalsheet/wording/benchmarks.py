"""How far to trust one number from a benchmark."""

CAVEAT = "Other wording of the questions, or another way of marking the answers, could move this score a long way."
IN_FULL = (
    "One benchmark number deserves more doubt than a classification metric. Its range leaves out the prompt, the judge "
    "or grader, and contamination."
)
"""For the reviewer, under the measure."""
