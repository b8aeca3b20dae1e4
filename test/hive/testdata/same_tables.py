"""Exits with an error unless pyarrow reads the same rows from two folders: same_tables.py FORMAT ONE OTHER."""

import sys
from pathlib import Path

import pyarrow
import pyarrow.orc
import pyarrow.parquet


def read(kind: str, folder: str) -> pyarrow.Table:
    module = pyarrow.orc if kind == "orc" else pyarrow.parquet
    return pyarrow.concat_tables(module.read_table(file) for file in sorted(Path(folder).iterdir()))


want, got = (read(sys.argv[1], folder).sort_by("id") for folder in sys.argv[2:])
if want.num_rows == 0 or got.schema != want.schema:
    sys.exit(f"{want.num_rows} rows, and the schemas\n{want.schema}\n{got.schema}")
for name in want.column_names:
    if not got[name].equals(want[name]):
        sys.exit(f"the column {name} differs")
