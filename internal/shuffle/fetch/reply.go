package fetch

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/tezling/tezling/internal/base/writable"
	"github.com/tezling/tezling/internal/shuffle/ifile"
)

// diskErrorMark starts the text that tez_shuffle sends in place of a header.
const diskErrorMark = "DISK_ERROR_EXCEPTION"

var errSourceDisk = errors.New("the producer's node cannot read its disk")

// reply decodes the headers of a reply's body. It reads no further, so the
// segments after them can be read from the body itself.
type reply struct {
	body      io.Reader
	length    int64 // of the whole body, or -1
	composite bool
	err       error
	ahead     []byte // of a header, read already
	extents   []ifile.Extent
	scratch   [maxComponent]byte
}

// headers reads what precedes the segments of src's file: a header for each
// partition of its lane. The result lasts until the next call.
func (r *reply) headers(src *source) ([]ifile.Extent, error) {
	l := src.lane
	size := r.number()
	if r.composite && !r.atDiskError(size) {
		if count := int64(l.last - l.first + 1); r.err == nil && size != count {
			return nil, fmt.Errorf("%w: the reply has %d partitions, not %d", wrongReduce, size, count)
		}
		size = r.number()
	}
	r.extents = r.extents[:0]
	for partition := l.first; ; partition++ {
		extent, err := r.header(size, src.component, partition)
		r.extents = append(r.extents, extent)
		if err != nil || partition == l.last {
			return r.extents, err
		}
		size = r.number()
	}
}

// atDiskError reports whether the number just read is no count of partitions, but
// the size of the text that tez_shuffle sends in their place. A header starts
// with the size of its path, and then with "attempt".
func (r *reply) atDiskError(size int64) bool {
	if r.err != nil || size < int64(len(diskErrorMark)) {
		return false
	}
	r.ahead = slices.Clone(r.read(2))
	return strings.HasPrefix(diskErrorMark, string(r.ahead))
}

// header reads the rest of a header whose path has the given size.
func (r *reply) header(size int64, path string, partition int) (ifile.Extent, error) {
	if r.err == nil && (size < 0 || size > maxComponent) {
		return ifile.Extent{}, fmt.Errorf("%w: the reply names a path of %d bytes", badID, size)
	}
	switch component := r.read(int(size)); {
	case r.err != nil, string(component) == path:
	case strings.HasPrefix(string(component), diskErrorMark):
		return ifile.Extent{}, fmt.Errorf("%w: %w: %q", badID, errSourceDisk, component)
	default:
		return ifile.Extent{}, fmt.Errorf("%w: the reply has %q in its place", wrongMap, component)
	}
	e := ifile.Extent{Part: r.number(), Raw: r.number()}
	switch got := r.number(); {
	case r.err != nil:
		return e, fmt.Errorf("reading the segment's header: %w", r.err)
	case e.Part < 0 || e.Raw < 0 || r.length >= 0 && e.Part > r.length:
		return e, fmt.Errorf("%w: the reply gives the lengths %d and %d", wrongLength, e.Part, e.Raw)
	case got != int64(partition):
		return e, fmt.Errorf("%w: the reply has partition %d", wrongReduce, got)
	}
	return e, nil
}

func (r *reply) read(n int) []byte {
	if r.err == nil {
		known := copy(r.scratch[:n], r.ahead)
		r.ahead = r.ahead[known:]
		_, r.err = io.ReadFull(r.body, r.scratch[known:n])
	}
	return r.scratch[:n]
}

func (r *reply) number() int64 {
	var encoded [writable.MaxVIntLen]byte
	encoded[0] = r.read(1)[0]
	copy(encoded[1:], r.read(writable.VIntLen(encoded[0])-1))
	if r.err != nil {
		return 0
	}
	v, _ := writable.VInt(encoded[:])
	return v
}
