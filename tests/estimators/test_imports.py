"""A plain report cannot afford to import scikit-learn, `scipy.stats` or SciPy's optimisers."""

import subprocess
import sys

SCRIPT = """
import sys
import numpy as np, pandas as pd
from evalsheet import evaluate

def slow_imports():
    return sorted({"sklearn", "scipy.stats", "scipy.optimize"} & set(sys.modules))

chances = np.linspace(0.01, 0.99, 80)
frame = pd.DataFrame({"p_1": chances, "p_0": 1 - chances, "y": (np.random.default_rng(0).random(80) < chances) * 1})
evaluate({"name": "Test", "task": "regression", "truth": "y", "prediction": "p_1"}, frame)
print(slow_imports())
evaluate({"name": "Test", "task": "multiclass", "truth": "y", "scores": "p_*"}, frame)
evaluate({"name": "Test", "task": "binary", "truth": "y", "score": "p_1"}, frame).write(sys.argv[1], "html")
print(slow_imports())
"""


def test_a_plain_report_imports_none_of_them(tmp_path):
    done = subprocess.run([sys.executable, "-c", SCRIPT, tmp_path], capture_output=True, text=True)
    assert done.stdout.splitlines() == ["[]", "[]"], done.stderr
