#!/usr/bin/env python3
"""Turns each line into binary records: binary.py rawbytes|typedbytes."""
import struct
import sys

read, write = sys.stdin.buffer.read, sys.stdout.buffer.write


def sized(data):
    return struct.pack(">i", len(data)) + data


def read_sized():
    return read(struct.unpack(">i", read(4))[0])


if sys.argv[1] == "rawbytes":
    while read(4):
        offset, line = read(8), read_sized()
        write(sized(b"\0\n\t\xff" + line + offset) + sized(offset))
else:
    while read(1):
        offset, _, line = read(8), read(1), read_sized()
        pairs = b"".join(b"\7" + sized(w) + b"\6" + struct.pack(">d", len(w) / 7) for w in line.split())
        write(b"\10\0\0\0\2\7" + sized(line) + b"\4" + offset)
        write(b"\11\12" + struct.pack(">i", len(line.split())) + pairs + b"\2\1\0" + sized(offset) + b"\xff")
