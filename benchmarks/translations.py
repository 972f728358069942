"""BLEU and chrF against a rival, with intervals and paired tests, beside sacreBLEU's own paired bootstrap.

python -m benchmarks.translations [--segments 25000]
"""

import argparse
import sys
import tempfile
from pathlib import Path

from benchmarks.timing import EVALSHEET, elsewhere, in_turn, print_head, print_row

CARD = """name: Translations
task: text
kind: translation
predictions: predictions.csv
truth: reference
prediction: new
compare: [old]
"""


def save(segments, folder, seed):
    """Made-up sentences of about 20 words, none of them repeated, as a table for us and as lines for sacreBLEU."""
    import numpy as np
    import pandas as pd

    from simulations.texts import garbled, sentences

    rng = np.random.default_rng(seed)
    said = sentences(rng, segments, length=20)
    texts = {"reference": said, "new": garbled(rng, said, 0.4), "old": garbled(rng, said, 0.42)}
    frame = pd.DataFrame(texts).map(lambda text: f"{text.capitalize()}.")
    frame.to_csv(folder / "predictions.csv", index=False)
    for name, lines in frame.items():
        (folder / f"{name}.txt").write_text("\n".join(lines) + "\n")
    (folder / "card.yaml").write_text(CARD)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--segments", type=int, default=25_000)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        elsewhere(save, options.segments, folder, options.seed)
        reference, old, new = (folder / f"{each}.txt" for each in ("reference", "old", "new"))
        report = *EVALSHEET, "report", folder / "card.yaml", "--out", folder / "out", "--format", "json"
        peer = sys.executable, "-m", "sacrebleu", reference, "-i", old, new, "-m", "bleu", "chrf", "--paired-bs"
        ours, theirs = in_turn([report, (*peer, "--format", "text")], options.rounds)
    print_head("Segments", "Ours, s", "sacreBLEU, s", "Times as fast")
    figures = (f"{each:.2f}" for each in (ours.seconds, theirs.seconds, theirs.seconds / ours.seconds))
    print_row(f"{options.segments:,}", *figures)


if __name__ == "__main__":
    main()
