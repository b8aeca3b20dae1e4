#!/usr/bin/env python3
"""Writes word.length.position for each word, with what the task was given."""
import os
import sys

with open("lists/stop.txt") as file:
    stop = set(file.read().split())
source = os.path.basename(os.environ["map_input_file"])
position = 0
for line in sys.stdin:
    for word in line.split():
        position += 1
        if word in stop:
            print("reporter:counter:Words,stopped,1", file=sys.stderr)
        else:
            print(f"{word}.{position}.{source}.{os.environ['LABEL']}={len(word)}")
print("reporter:status:done", file=sys.stderr)
