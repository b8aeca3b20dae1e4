package fetch

import (
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/tezling/tezling/internal/shuffle/ifile"
	"github.com/tezling/tezling/internal/writable"
)

// diskErrorMark starts the text that tez_shuffle sends in place of a header.
const diskErrorMark = "DISK_ERROR_EXCEPTION"

var errSourceDisk = errors.New("the producer's node cannot read its disk")

// reply decodes the headers of a reply's body. It never reads ahead, so the
// segment after a header can be read from the body itself.
type reply struct {
	body      io.Reader
	length    int64 // of the whole body, or -1
	composite bool
	err       error
	scratch   [maxComponent]byte
}

// header reads the header of the next segment, which must be that of src.
func (r *reply) header(src *source) (ifile.Extent, error) {
	size := r.number()
	if r.composite && size == 1 { // else no count came first, as with a disk error
		size = r.number()
	}
	if r.err == nil && (size < 0 || size > maxComponent) {
		return ifile.Extent{}, fmt.Errorf("%w: the reply names a path of %d bytes", badID, size)
	}
	switch component := r.read(int(size)); {
	case r.err != nil, string(component) == src.component:
	case strings.HasPrefix(string(component), diskErrorMark):
		return ifile.Extent{}, fmt.Errorf("%w: %w: %q", badID, errSourceDisk, component)
	default:
		return ifile.Extent{}, fmt.Errorf("%w: the reply has %q in its place", wrongMap, component)
	}
	e := ifile.Extent{Part: r.number(), Raw: r.number()}
	switch partition := r.number(); {
	case r.err != nil:
		return e, fmt.Errorf("reading the segment's header: %w", r.err)
	case e.Part < 0 || e.Raw < 0 || r.length >= 0 && e.Part > r.length:
		return e, fmt.Errorf("%w: the reply gives the lengths %d and %d", wrongLength, e.Part, e.Raw)
	case partition != int64(src.lane.partition):
		return e, fmt.Errorf("%w: the reply has partition %d", wrongReduce, partition)
	}
	return e, nil
}

func (r *reply) read(n int) []byte {
	if r.err == nil {
		_, r.err = io.ReadFull(r.body, r.scratch[:n])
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
