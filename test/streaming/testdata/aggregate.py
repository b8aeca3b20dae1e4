#!/usr/bin/env python3
"""Feeds every aggregator. The doubles have exact sums in any order."""
import sys

for line in sys.stdin:
    for word in line.split():
        group = word[0]
        for kind in "LongValueSum", "longvaluemax", "LongValueMin":
            print(f"{kind}:{kind}-{group}\t{len(word) - 4}")
        for kind in "StringValueMax", "StringValueMin", "UniqValueCount", "ValueHistogram":
            print(f"{kind}:{kind}-{group}\t{word}")
        print(f"DoubleValueSum:small-{group}\t{len(word) / 2**20}")
        print(f"DoubleValueSum:large-{group}\t{len(word) * 2.0**70}")
