"""Put a word-counting sentiment model through made-up behavioural tests, and save its raw predictions."""

from itertools import product
from pathlib import Path

import pandas as pd
from scipy.special import expit

GOOD, BAD = ["good", "great", "lovely", "superb", "pleasant"], ["bad", "awful", "rude", "dreadful", "poor"]
THINGS = ["flight", "crew", "meal", "seat", "service", "lounge"]
WEIGHTS = dict.fromkeys(GOOD, 2.0) | dict.fromkeys(BAD, -2.0) | {"not": -2.5, "never": -1.0, "very": 0.3}


def score(text):
    return round(float(expit(0.2 + sum(WEIGHTS.get(word, 0) for word in text.split()))), 3)


def label(text):
    return "positive" if score(text) >= 0.5 else "negative"


def cases():
    """Each is a capability, a test, an input, the input before it was changed, and a label or a direction."""
    for thing, word in product(THINGS, GOOD + BAD):
        plain, good = f"the {thing} was {word}", word in GOOD
        yield "Vocabulary", "Plain opinion", plain, "", "positive" if good else "negative", ""
        yield "Vocabulary", "Adding “very”", f"the {thing} was very {word}", plain, "", "up" if good else "down"
        yield "Negation", "Negated opinion", f"the {thing} was not {word}", "", "negative" if good else "positive", ""
        yield "Negation", "Adding “never again”", f"{plain} never again", plain, "", "down"
        yield "Robustness", "Two letters swapped", f"the {thing} was {word[1]}{word[0]}{word[2:]}", plain, "", ""
        yield "Robustness", "Adding a greeting", f"hello {plain}", plain, "", ""
        yield "Names", "Changing the city", f"{plain} in Lagos", f"{plain} in Oslo", "", ""


def main():
    rows = pd.DataFrame(cases(), columns=["capability", "test", "text", "before", "expected", "direction"])
    for prefix, texts in (("", rows.text), ("original_", rows.before.where(rows.before != ""))):
        rows[f"{prefix}label"], rows[f"{prefix}score"] = (texts.map(f, na_action="ignore") for f in (label, score))
    rows.drop(columns=["text", "before"]).to_csv(Path(__file__).with_name("predictions.csv"), index=False)


if __name__ == "__main__":
    main()
