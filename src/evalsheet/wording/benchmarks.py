"""How far to trust one number from a benchmark."""

CAVEAT = (
    "One benchmark number deserves more doubt than a classification metric. The likely ranges cover chance in which "
    "items were drawn. They leave out the wording of the prompt, the judge or grader, and contamination: whether the "
    "model met these items in training."
)
