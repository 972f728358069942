"""Every example, with its files and its card saved in other ways."""

import io
import random
import shutil
from functools import cache

import pandas as pd
import pytest
from reading.habits import resaved, rows_of
from ruamel.yaml import YAML
from support import EXAMPLES, ROOT, numbers

from evalsheet import evaluate


def card_resaved(text, rng):
    if rng.random() < 0.5:
        yaml, out = YAML(typ="safe", pure=True), io.StringIO()
        yaml.default_flow_style = rng.choice([True, False])
        yaml.dump(YAML(typ="base").load(text), out)
        text = out.getvalue()
    text = (rng.choice(["", "---\n", "# Checked\n\n"]) + text).replace("\n", rng.choice(["\n", "\r\n"]))
    return text.encode(rng.choice(["utf-8", "utf-8-sig", "utf-16"]))


@cache
def numbers_in(folder):
    """A class that is named by a header is spelt as the header is."""
    return {str(key).lower(): value for key, value in numbers(evaluate(folder / "card.yaml")).items()}


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("name", EXAMPLES)
def test_an_example_saved_again_gives_the_same_numbers(name, seed, tmp_path):
    rng, folder = random.Random(f"{name} {seed}"), shutil.copytree(ROOT / "examples" / name, tmp_path / name)
    for path in folder.glob("*.csv"):
        path.write_bytes(resaved(rows_of(path.read_text("utf-8")), rng))
    for path in folder.glob("*.jsonl"):
        pd.read_json(path, lines=True).to_json(path, orient="records", indent=seed)
    (folder / "card.yaml").write_bytes(card_resaved((folder / "card.yaml").read_text("utf-8"), rng))
    assert numbers_in(folder) == numbers_in(ROOT / "examples" / name)
