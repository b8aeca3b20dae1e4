// Package orc reads and writes ORC files as Hive does.
//
//	file:    "ORC" | stripe... | stripes' statistics | footer | postscript | postscript's length, 1 byte
//	stripe:  row index streams | data streams | stripe's footer, which lists the streams in their order
//	stream:  chunk...                  or plain bytes, if the postscript names no codec
//	chunk:   size<<1 | isPlain, 3 bytes, little-endian | a block of the codec, or plain bytes
//
// Footers, statistics and indexes are protobuf, and are stored as streams are. In a stripe, a column
// with NULLs has the stream PRESENT, with a bit for each row. Its other streams leave NULLs out:
//
//	                 DATA                   LENGTH            other
//	boolean          bits
//	tinyint          bytes in runs
//	integers, date   signed runs
//	float, double    IEEE, little-endian
//	strings          their bytes            runs
//	  by dictionary  codes in runs          entries', runs    DICTIONARY_DATA: entries' bytes
//	decimal          zigzag varints                           SECONDARY: each value's scale, signed runs
//	timestamp        seconds, signed runs                     SECONDARY: nanoseconds, runs
//
// A row index has an entry for each group of rows, usually 10,000. It holds their statistics, and
// for each stream where they begin: the chunk, the byte in its content, and the value in the run.
//
// [Open] reads a file's tail, [File.Check] says whether Go can serve a [Request], and [File.Scan]
// serves it. A scan holds one window of the file and one chunk for each stream, and a stripe's
// dictionaries. A column moves only when it is asked for, by the row index if it has fallen far behind.
//
// A [Format] writes files. Each encodes and compresses its rows as they come, and holds one stripe.
package orc
