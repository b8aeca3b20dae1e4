package parquet

import (
	"errors"

	"github.com/tezling/tezling/internal/base/codec/chunk"
	"github.com/tezling/tezling/internal/columnar/buffers"
)

// The kinds of page.
const dataPage, dictionaryPage, dataPageV2 = 0, 2, 3

// headerGuess is more than the size of a page's header, unless that has long statistics.
const headerGuess = 128

type codec struct {
	name       string
	decompress chunk.Decompressor
	growth     int // no content is more times larger than what is stored; 0 if Go lacks the codec
}

// codecs is in the order of their numbers in a footer.
var codecs = []codec{
	{"UNCOMPRESSED", nil, 1},
	{"SNAPPY", chunk.Snappy, 22},
	{"GZIP", chunk.Gzip, 1032},
	{name: "LZO"},
	{name: "BROTLI"},
	{"LZ4", chunk.HadoopLZ4, 255},
	{"ZSTD", chunk.Zstd, 32 << 10},
	{"LZ4_RAW", chunk.LZ4, 255},
}

type pageHeader struct {
	kind                    int
	storedSize, contentSize int
	count                   int // of rows, or of a dictionary's entries
	values, levels          encoding

	// These are of version 2.
	repetitionSize, levelsSize int
	uncompressed               bool
}

func (h *pageHeader) isData() bool { return h.kind == dataPage || h.kind == dataPageV2 }

func readPageHeader(in *input) (h pageHeader) {
	for f := in.fields(); f.next(); {
		switch f.id {
		case 1:
			h.kind = f.int()
		case 2:
			h.contentSize = f.int()
		case 3:
			h.storedSize = f.int()
		case 5, 7:
			h.readVersion1(f.inner())
		case 8:
			h.readVersion2(f.inner())
		}
	}
	if min(h.storedSize, h.contentSize, h.count, h.repetitionSize, h.levelsSize) < 0 {
		in.fail(damaged("a page has a negative size"))
	}
	return h
}

// readVersion1 also reads the header of a dictionary, which begins alike.
func (h *pageHeader) readVersion1(f fields) {
	for f.next() {
		switch {
		case f.id == 1:
			h.count = f.int()
		case f.id == 2:
			h.values = encoding(f.int())
		case f.id == 3 && h.kind == dataPage:
			h.levels = encoding(f.int())
		}
	}
}

func (h *pageHeader) readVersion2(f fields) {
	for f.next() {
		switch f.id {
		case 1:
			h.count = f.int()
		case 4:
			h.values = encoding(f.int())
		case 5:
			h.levelsSize = f.int()
		case 6:
			h.repetitionSize = f.int()
		case 7:
			h.uncompressed = !f.bool()
		}
	}
}

// pages walks through a chunk.
type pages struct {
	window
	codec  codec
	header pageHeader
	next   int64 // where the page after this one begins
}

// advance reads the next header, and nothing of its page.
func (p *pages) advance() error {
	for want := headerGuess; ; {
		data, err := p.from(p.next, want)
		if err != nil {
			return err
		}
		in := input{data: data}
		p.header = readPageHeader(&in)
		if errors.Is(in.err, errEnded) && int64(len(data)) < p.end-p.next {
			want = 2 * len(data)
			continue
		}
		if in.err != nil {
			return in.err
		}
		p.next += int64(len(data) - len(in.data) + p.header.storedSize)
		if p.next > p.end {
			return damaged("a page reaches beyond its chunk")
		}
		return nil
	}
}

// stored returns the present page as it is in the file. It lasts until the next page.
func (p *pages) stored() ([]byte, error) {
	size := p.header.storedSize
	if size == 0 {
		return nil, nil
	}
	data, err := p.from(p.next-int64(size), size)
	if err != nil {
		return nil, err
	}
	return data[:size], nil
}

// decompress returns stored itself if the chunk has no codec.
func (p *pages) decompress(into *buffers.Buffer, stored []byte, size int) ([]byte, error) {
	switch {
	case p.codec.decompress == nil:
		return stored, nil
	case size == 0:
		return nil, nil
	case size < 0 || size > len(stored)*p.codec.growth:
		return nil, damaged("a page of %d bytes is said to hold %d", len(stored), size)
	}
	content, err := p.source.room(into, size, nil)
	if err != nil {
		return nil, err
	}
	n, err := p.codec.decompress(content, stored)
	if err != nil {
		return nil, damaged("%s: %v", p.codec.name, err)
	}
	if n != size {
		return nil, damaged("a page holds %d bytes and not %d", n, size)
	}
	return content, nil
}
