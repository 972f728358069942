"""How far to trust one number from a benchmark."""

CAVEAT = (
    "One benchmark number deserves extra doubt. Other wording of the prompt, or another judge or grader, could move it "
    "beyond its likely range."
)
