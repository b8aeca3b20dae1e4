// Package ifile reads and writes the files that cross an edge, in Tez's format.
// Outputs write them; fetchers check them; inputs and merges read them.
//
// A data file is a row of segments, one for each partition:
//
//	segment = "TIF" flag body crc    flag is 1 if the body is compressed
//	body    = record* FF FF          crc is the CRC-32 of the body as stored
//	record  = keyLength valueLength key value repeats?
//	repeats = FE (valueLength value)+ FD
//
// Lengths are VInts, and repeats are further values of the record's key. Its
// index holds an [Extent] for each segment, in big-endian numbers of 8 bytes:
//
//	index = (offset rawLength partLength)* crc
package ifile

import (
	"errors"
	"fmt"
)

const (
	magic        = "TIF"
	headerSize   = 4
	checksumSize = 4
	endSize      = 2

	// The VInts -1, -2 and -3.
	endMarker       = 0xFF
	repeatMarker    = 0xFE
	repeatEndMarker = 0xFD
)

// ErrCorrupt marks errors in the data itself, as opposed to those of the disk or
// network that carried it.
var ErrCorrupt = errors.New("corrupt shuffle data")

func corruptf(format string, args ...any) error {
	return fmt.Errorf("%w: %s", ErrCorrupt, fmt.Sprintf(format, args...))
}
