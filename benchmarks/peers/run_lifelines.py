"""lifelines' C-index on all the rows. It has no interval or subgroups."""

import sys

import pandas as pd
from lifelines.utils import concordance_index

frame = pd.read_csv(sys.argv[1])
print(concordance_index(frame["days"], -frame["risk"], frame["event"]))
