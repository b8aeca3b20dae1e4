#!/usr/bin/env python3
"""Numbers its lines, so that any difference in their order shows."""
import os
import sys

for number, line in enumerate(sys.stdin):
    print(os.environ["mapreduce_task_partition"], number, line, sep="\t", end="")
    print("reporter:counter:Words,reduced,1", file=sys.stderr)
