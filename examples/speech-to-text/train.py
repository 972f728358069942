"""Make up what callers say to a bank, and what two speech recognisers write down.

No real speech, person or model is behind any row. The newer recogniser is better, except on a noisy line.
"""

from pathlib import Path

import numpy as np
import pandas as pd

SPEAKERS, CALLS_EACH = 80, 10
PHRASES = [
    ["", "hello", "good morning", "hi there", "sorry to bother you but"],
    ["i would like to", "can you help me", "i need to", "please could you", "how do i"],
    ["check", "cancel", "change", "confirm", "find out about"],
    ["my last payment", "the standing order", "a new card", "the overdraft fee", "two transfers"],
    ["", "for my savings account", "from the fourth of may", "to my son", "before the end of the week"],
    ["", "", "thank you", "because i am moving house next month", "as the app will not let me in"],
]
SOUNDS_LIKE = {"to": "two", "two": "to", "for": "four", "fourth": "forth", "son": "sun", "week": "weak", "new": "knew"}


def transcribe(words, rate, rng):
    for word in words:
        slip = rng.choice(["none", "replace", "drop", "add"], p=[1 - rate, 0.65 * rate, 0.22 * rate, 0.13 * rate])
        yield from {"none": [word], "replace": [SOUNDS_LIKE.get(word, f"{word}s")], "drop": [], "add": [word, "a"]}[
            slip
        ]


def main():
    rng, rows = np.random.default_rng(0), []
    for speaker in range(SPEAKERS):
        line, clarity = rng.choice(["landline", "mobile", "noisy"], p=[0.35, 0.4, 0.25]), rng.lognormal(0, 0.3)
        rates = {"landline": (0.04, 0.08), "mobile": (0.06, 0.11), "noisy": (0.2, 0.15)}[line]
        for _ in range(CALLS_EACH):
            words = " ".join(rng.choice(choices) for choices in PHRASES).split()
            new, old = (" ".join(transcribe(words, rate * clarity, rng)) for rate in rates)
            rows.append((f"s{speaker:02}", line, " ".join(words), new, old))
    frame = pd.DataFrame(rows, columns=["speaker", "line", "reference", "hypothesis", "old_hypothesis"])
    frame.to_csv(Path(__file__).with_name("predictions.csv"), index=False)


if __name__ == "__main__":
    main()
