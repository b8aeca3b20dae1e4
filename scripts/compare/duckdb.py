"""Times queries on DuckDB with one thread.

Standard input is JSON: "tables" maps names to folders of Parquet files, and "queries" run "passes"
times. Standard output is JSON too: for each pass, what each query cost.
"""

import json
import re
import sys
import time
from pathlib import Path

import duckdb


def measure(database, query):
    Path("/proc/self/clear_refs").write_text("5")  # resets the peak of resident memory
    start, cpu = time.perf_counter(), time.process_time()
    rows = database.execute(query).fetchall()
    cost = {"Time": time.perf_counter() - start, "CPU": time.process_time() - cpu, "Rows": len(rows)}
    peak = re.search(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())
    return cost | {"PeakMB": int(peak[1]) / 1024}


def main():
    request = json.load(sys.stdin)
    database = duckdb.connect(config={"threads": 1, "autoinstall_known_extensions": False})
    database.execute("SET enable_progress_bar = false")
    for name, folder in request["tables"].items():
        database.read_parquet(folder + "/*").create_view(name)
    passes = [[measure(database, query) for query in request["queries"]] for _ in range(request["passes"])]
    json.dump(passes, sys.stdout)


main()
