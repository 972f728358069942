"""Choose the reader for a source of predictions."""

from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

from evalsheet.data.delimited import read_delimited
from evalsheet.data.json_lines import read_json_lines
from evalsheet.data.table import Table, Wanted, Worthwhile
from evalsheet.data.typed import read_frame, read_parquet
from evalsheet.errors import InputError, Problem

if TYPE_CHECKING:
    import pandas as pd

READERS = {".parquet": read_parquet, ".pq": read_parquet, ".jsonl": read_json_lines, ".ndjson": read_json_lines}
OTHER_FORMATS = {".xlsx", ".xls", ".ods", ".json", ".gz", ".zip", ".pkl", ".feather", ".npy"}


def read_table(source: "str | PathLike[str] | pd.DataFrame", wanted: Wanted, also: Worthwhile) -> Table:
    if isinstance(source, str | PathLike):
        path = Path(source)
        suffix = path.suffix.lower()
        if suffix in OTHER_FORMATS:
            raise InputError(
                Problem(str(path), f"{suffix} files cannot be read.", "Save it as CSV, Parquet or JSON Lines.")
            )
        table = READERS.get(suffix, read_delimited)(path, wanted, also)
    else:
        table = read_frame(source, wanted, also)
    if not len(table):
        raise InputError(Problem(table.name, "there is a header but no rows.", "Add one row for each prediction."))
    return table
