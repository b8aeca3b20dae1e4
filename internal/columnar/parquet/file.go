package parquet

import (
	"encoding/binary"
	"strings"

	"github.com/tezling/tezling/child/ipo"
	"github.com/tezling/tezling/internal/base/memory"
	"github.com/tezling/tezling/internal/columnar/buffers"
	"github.com/tezling/tezling/internal/fs/vfs"
)

const (
	magic, encryptedMagic = "PAR1", "PARE"
	trailerSize           = 8
	// tailGuess is how much of a file's end is read in the hope that the footer lies in it.
	tailGuess = 16 << 10
	// maxRows keeps sums of row numbers within 64 bits.
	maxRows = 1 << 40
	// parsedGrowth is about how many times larger metadata is once it is parsed.
	parsedGrowth = 8
)

// File is what the footer of a file says. It holds no buffer or handle, never changes, and is safe
// for concurrent use.
type File struct {
	refusal error // why no request can be served

	size, rows int64
	columns    []Column
	groups     []rowGroup

	createdBy                          string
	writerZone, proleptic, legacyZones property
}

// property is a value that Hive's writer leaves in the footer.
type property struct {
	value   string
	present bool
}

func (p property) isTrue(byDefault bool) bool {
	if !p.present {
		return byDefault
	}
	return strings.EqualFold(p.value, "true")
}

// Open reads the footer of a file. A file of no bytes has no rows and no columns. What only Java can
// read is not an error here, but in [File.Check].
func Open(account *memory.Account, file vfs.Reader) (*File, error) {
	f := &File{size: file.Size()}
	if f.size == 0 {
		return f, nil
	}
	if f.size < int64(len(magic)+trailerSize) {
		return nil, damaged("it has only %d bytes", f.size)
	}
	from := &source{Set: buffers.Set{Account: account}, file: file}
	defer from.Close()
	tail := window{source: from, end: f.size}
	content, err := tail.from(max(f.size-tailGuess, 0), tailGuess)
	if err != nil {
		return nil, err
	}
	trailer := content[len(content)-trailerSize:]
	if string(trailer[4:]) == encryptedMagic {
		f.refusal = ipo.Unsupportedf(ipo.ReasonInputFormat, "a Parquet file is encrypted")
		return f, nil
	}
	if string(trailer[4:]) != magic {
		return nil, damaged("it does not end with %s, so it is cut short or in another format", magic)
	}
	length := int64(binary.LittleEndian.Uint32(trailer))
	start := f.size - trailerSize - length
	if start < int64(len(magic)) {
		return nil, damaged("its footer is said to have %d bytes", length)
	}
	err = account.Fits(memory.Scan, length*parsedGrowth)
	if err != nil {
		return nil, err
	}
	content, err = tail.from(start, int(length))
	if err != nil {
		return nil, err
	}
	err = f.readFooter(&input{data: content[:length]})
	if err != nil {
		return nil, err
	}
	return f, nil
}

// Columns returns the top-level columns, which must not be changed. An encrypted footer gives none.
func (f *File) Columns() []Column { return f.columns }

// Rows returns how many rows the whole file has.
func (f *File) Rows() int64 { return f.rows }
