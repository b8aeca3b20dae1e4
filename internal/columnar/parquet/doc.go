// Package parquet reads and writes Parquet files as Hive does.
//
//	file:       "PAR1" | row group... | page indexes | footer | footer's length, 4 bytes | "PAR1"
//	row group:  a chunk for each leaf of the schema
//	chunk:      dictionary page, if any | data page...
//	page:       header | content
//	content:    version 1:  compressed(length of levels, 4 bytes | levels | values)
//	            version 2:  levels | compressed(values)
//
// The footer, the headers and the indexes are in Thrift's compact protocol, and numbers are
// little-endian. A flat column that may be NULL has a level of one bit for each row, which is set if
// the row has a value. The values leave NULLs out, and each page names their encoding:
//
//	PLAIN                    one after another; a byte array after its length, of 4 bytes
//	dictionary               the codes' width, 1 byte | runs
//	RLE                      booleans: length, 4 bytes | runs
//	DELTA_BINARY_PACKED      the first integer, then blocks of packed differences
//	DELTA_LENGTH_BYTE_ARRAY  lengths, as such integers | all bytes
//	DELTA_BYTE_ARRAY         lengths of the prefixes shared with the value before | suffixes, as above
//	BYTE_STREAM_SPLIT        every value's first byte, then every second byte, and so on
//
//	run:  varint count<<1 | one value, in whole bytes
//	      varint groups<<1|1 | groups of eight values, packed from the lowest bit up
//
// [Open] reads a file's footer, [File.Check] says whether Go can serve a [Request], and [File.Scan]
// serves it. For each column a scan holds one window of the file, one page and one dictionary. A column
// moves only when it is asked for. The checksums of pages are not verified, as by default in Hive.
//
// A [Format] writes files of version 1 pages, with no page indexes. Each holds one row group, compressed.
package parquet
