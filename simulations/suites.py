"""Made-up suites of benchmarks, which differ in size and in difficulty."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from simulations.rows import World

EIGHT = (30, 100, 160, 200, 400, 500, 600, 1000)
CARD = {"task": "scores", "score": "p", "benchmark": "benchmark", "compare": ["old"]}


def items(rng, sizes, *, ease=(-1.2, 1.2), tries=1, cluster=1, gains=0.15, rivals=("old",), graded=False):
    """`ease` runs from the first benchmark to the last. `gains` is the model's lead, for all of them or for each."""
    benchmark = np.repeat(np.arange(len(sizes)), sizes)
    count = len(benchmark)
    unit = np.arange(count) // cluster
    shared = (
        0.6 * rng.normal(size=count)[unit] + 0.5 * rng.normal(size=count) + np.linspace(*ease, len(sizes))[benchmark]
    )
    frame = pd.DataFrame({"benchmark": benchmark, "item": np.arange(count), "unit": unit})
    frame = frame.assign(w=np.exp(0.8 * rng.normal(size=count))).iloc[np.repeat(np.arange(count), tries)]
    for model, lead in {"p": np.broadcast_to(gains, len(sizes))[benchmark], **dict.fromkeys(rivals, 0)}.items():
        merit = np.repeat(shared + lead + 0.3 * rng.normal(size=count), tries) + 0.55 * rng.normal(size=len(frame))
        frame[model] = np.clip(np.round(3 + merit), 1, 5) if graded else (merit > 0).astype(int)
    return frame


@dataclass(frozen=True)
class SuiteWorld(World):
    layout: None = None
    outcome: None = None
    sizes: tuple = EIGHT
    shape: tuple = ()
    """The keyword arguments of `items`, in pairs."""

    def draw(self, seed, scale=1):
        rng = np.random.default_rng([seed, scale, *self.name.encode()])
        # The truth is known best where every benchmark has as many items.
        sizes = self.sizes if scale == 1 else [scale * sum(self.sizes) // len(self.sizes)] * len(self.sizes)
        return items(rng, sizes, **dict(self.shape))

    def card(self, frame):
        return {"name": self.name, **CARD, **self.keys}


def _world(name, sizes=EIGHT, keys=None, **shape):
    return SuiteWorld(f"Suite, {name}", keys=keys or {}, sizes=sizes, shape=tuple(shape.items()), is_bootstrapped=False)


WORLDS = (
    _world("8 benchmarks of 30 to 1,000 items", keys={"baseline": {"value": 0.25}}),
    _world("4 benchmarks of 1,000 rows", (1000,) * 4),
    _world("20 benchmarks of 20 items, most failed", (20,) * 20, ease=(-2.4, -1)),
    _world("a small benchmark near 0% beside a large one", (30, 2000), ease=(-2, 0)),
    _world("4 benchmarks of grades", (40, 100, 200, 400), ease=(-0.5, 0.5), graded=True),
    _world("3 benchmarks with 5 tries", (30, 60, 200), {"id": "item", "k": 3}, tries=5),
    _world("4 benchmarks, uneven weights", (100, 200, 300, 600), {"weight": "w"}),
    _world("4 benchmarks in clusters of 5", (100, 200, 300, 600), {"cluster": "unit"}, cluster=5),
)


def equal_models(rng, sizes, rivals):
    names = [f"rival {number}" for number in range(rivals)]
    return CARD | {"compare": names}, items(rng, sizes, gains=0, rivals=names)


def one_regression(rng):
    """The model gains on seven benchmarks, and loses about 10 points on one of 400 items."""
    return CARD, items(rng, EIGHT, gains=[0.25, 0.25, 0.25, 0.25, -0.26, 0.25, 0.25, 0.25])


def groups(rng, weakness):
    """Group “a” has most of its items in the harder benchmarks, and is served worse only by its `weakness`."""
    frame = items(rng, (150, 300, 300, 600))
    in_a = rng.random(len(frame)) < np.array([0.7, 0.5, 0.2, 0.1])[frame.benchmark]
    passes = frame.p * (rng.random(len(frame)) >= weakness * in_a)
    return CARD | {"groups": ["g"]}, frame.assign(p=passes, g=np.where(in_a, "a", rng.choice(["b", "c"], len(frame))))
