"""Exits with an error unless pyarrow reads the same rows from two folders: same_tables.py FORMAT ONE OTHER."""

import sys

import pyarrow
import pyarrow.dataset


def read(kind: str, folder: str) -> pyarrow.Table:
    files = pyarrow.dataset.dataset(folder, format=kind)
    # Arrow's timestamps begin in 1677.
    return files.to_table([name for name in files.schema.names if name != "old_time"])


want, got = (read(sys.argv[1], folder).sort_by("id") for folder in sys.argv[2:])
if want.num_rows == 0 or got.schema != want.schema:
    sys.exit(f"{want.num_rows} rows, and the schemas\n{want.schema}\n{got.schema}")
for name in want.column_names:
    if not got[name].equals(want[name]):
        sys.exit(f"the column {name} differs")
