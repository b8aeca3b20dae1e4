package s3

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"strings"
	"syscall"

	"github.com/tezling/tezling/child/ipo"
	"github.com/tezling/tezling/internal/fs/vfs"
)

// maxDrain is how much of a reply is read in vain to keep its connection.
const maxDrain = 128 << 10

// reader reads one version of an object, with a request for each range.
type reader struct {
	ctx    context.Context
	f      *fileSystem
	path   vfs.Path
	object object
	count  *ipo.Counter
	err    error

	offset  int64
	horizon vfs.Horizon
	body    io.ReadCloser // nil between ranges
	bodyEnd int64
}

func (f *fileSystem) Open(ctx context.Context, p vfs.Path, offset, expect int64) (vfs.Reader, error) {
	e, err := f.find(ctx, p)
	if e.isDir {
		err = syscall.EISDIR
	}
	if err == nil {
		err = vfs.CheckOffset(offset, e.Size)
	}
	if err != nil {
		return nil, p.Error("open", err)
	}
	return &reader{ctx: ctx, f: f, path: p, object: e.object, count: f.counter(vfs.BytesRead), offset: offset, horizon: vfs.FirstHorizon(offset, expect)}, nil
}

func (r *reader) Size() int64 { return r.object.Size }

// Fork implements vfs.Forker.
func (r *reader) Fork() vfs.Reader {
	return &reader{ctx: r.ctx, f: r.f, path: r.path, object: r.object, count: r.count, err: r.err, horizon: vfs.FirstHorizon(0, 0)}
}

func (r *reader) MoveTo(offset, expect int64) error {
	if r.err != nil {
		return r.err
	}
	r.hangUp()
	r.err = r.path.Error("read", vfs.CheckOffset(offset, r.object.Size))
	r.offset, r.horizon = offset, vfs.HorizonAt(offset, expect)
	return r.err
}

func (r *reader) Read(p []byte) (int, error) {
	if r.err != nil || len(p) == 0 {
		return 0, r.err
	}
	if r.offset == r.object.Size {
		return 0, io.EOF
	}
	for tries := (retrier{f: r.f}); ; {
		n, err := r.receive(p)
		if n > 0 {
			r.count.Add(int64(n))
			return n, nil
		}
		if err = tries.after(r.ctx, err); err != nil {
			r.err = r.path.Error("read", err)
			return 0, r.err
		}
	}
}

// receive returns bytes or an error. A reply that breaks off after some is asked for again by the next call.
func (r *reader) receive(p []byte) (int, error) {
	if r.body == nil {
		if err := r.request(); err != nil {
			return 0, err
		}
	}
	n, err := io.ReadAtLeast(r.body, p[:min(int64(len(p)), r.bodyEnd-r.offset)], 1)
	r.offset += int64(n)
	if err != nil || r.offset == r.bodyEnd {
		r.hangUp()
	}
	if err != nil {
		return 0, fmt.Errorf("the reply broke off at byte %d: %v", r.offset, err) // it must not pass for the file's end
	}
	return n, nil
}

func (r *reader) request() error {
	r.horizon.Pass(r.offset)
	end := min(r.horizon.End, r.object.Size)
	header := http.Header{"Range": {byteRange(r.offset, end)}}
	pinned := r.f.pinned && r.object.ETag != ""
	if pinned {
		header.Set("If-Match", r.object.ETag)
	}
	response, err := r.f.send(r.ctx, request{method: http.MethodGet, key: r.object.Key, header: header})
	answer, answered := errors.AsType[*refusal](err)
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, errReplaced) || answered && answer.status == http.StatusRequestedRangeNotSatisfiable {
		return errReplaced
	}
	if err != nil {
		return err
	}
	whole := response.StatusCode == http.StatusOK && r.offset == 0
	switch etag, got := response.Header.Get("ETag"), response.Header.Get("Content-Range"); {
	case pinned && etag != "" && etag != r.object.ETag: // not every server heeds If-Match
		err = errReplaced
	case !whole && !strings.HasPrefix(got, fmt.Sprintf("bytes %d-", r.offset)):
		err = fmt.Errorf("the server sent the range %q for one from byte %d", got, r.offset)
	default:
		r.body, r.bodyEnd = response.Body, end
		return nil
	}
	_ = response.Body.Close() // nothing was written
	return err
}

func (r *reader) hangUp() {
	if r.body == nil {
		return
	}
	if r.bodyEnd-r.offset <= maxDrain {
		_, _ = io.CopyN(io.Discard, r.body, maxDrain+1) // or the connection is dropped
	}
	_ = r.body.Close() // nothing was written
	r.body = nil
}

func (r *reader) Close() error {
	r.hangUp()
	r.err = r.path.Error("read", fs.ErrClosed)
	return nil
}
