package s3

import (
	"cmp"
	"context"
	"encoding/xml"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strconv"
	"time"

	"golang.org/x/sync/errgroup"
)

const (
	maxParts    = 10_000
	contentType = "application/octet-stream"
	// abortTimeout bounds the removal of an upload's parts, which also follows a task's end.
	abortTimeout = 10 * time.Second
)

// upload makes an object of parts, some of which are under way at once. It belongs to one goroutine.
type upload struct {
	ctx     context.Context
	f       *fileSystem
	key, id string
	parts   []*part
	ended   bool

	sending  *errgroup.Group
	partsCtx context.Context // ends with the first part that fails
	stop     context.CancelFunc
}

type part struct {
	PartNumber int
	ETag       string
}

func (f *fileSystem) startUpload(ctx context.Context, key string, active int) (*upload, error) {
	var reply struct {
		ID string `xml:"UploadId"`
	}
	_, err := f.call(ctx, request{method: http.MethodPost, key: key, query: url.Values{"uploads": {""}}, header: f.newObject(contentType)}, &reply)
	if err != nil {
		return nil, err
	}
	if reply.ID == "" {
		return nil, errors.New("the server gave the upload no id")
	}
	u := &upload{ctx: ctx, f: f, key: key, id: reply.ID}
	ctx, u.stop = context.WithCancel(ctx)
	u.sending, u.partsCtx = errgroup.WithContext(ctx)
	u.sending.SetLimit(active)
	return u, nil
}

// add starts the next part: a body, or with a header a copy. It calls done when the body is no longer needed.
func (u *upload) add(copyOf http.Header, body payload, done func()) error {
	if u.partsCtx.Err() != nil {
		done()
		return cmp.Or(u.sending.Wait(), u.partsCtx.Err())
	}
	if len(u.parts) == maxParts {
		done()
		return fmt.Errorf("the file has more than %d parts; raise fs.s3a.multipart.size", maxParts)
	}
	p := &part{PartNumber: len(u.parts) + 1}
	u.parts = append(u.parts, p)
	query := url.Values{"uploadId": {u.id}, "partNumber": {strconv.Itoa(p.PartNumber)}}
	u.sending.Go(func() (err error) {
		defer done()
		p.ETag, err = u.send(request{method: http.MethodPut, key: u.key, query: query, header: copyOf, body: body})
		return err
	})
	return nil
}

func (u *upload) send(r request) (etag string, err error) {
	if r.header == nil {
		header, err := u.f.call(u.partsCtx, r, nil)
		return header.Get("ETag"), err
	}
	var reply etagReply
	_, err = u.f.call(u.partsCtx, r, &reply)
	return reply.ETag, err
}

// complete makes the object appear.
func (u *upload) complete() error {
	if err := u.sending.Wait(); err != nil {
		return err
	}
	body, err := xml.Marshal(struct {
		XMLName xml.Name `xml:"CompleteMultipartUpload"`
		Part    []*part
	}{Part: u.parts})
	if err != nil {
		return err
	}
	_, err = u.f.call(u.ctx, request{method: http.MethodPost, key: u.key, query: url.Values{"uploadId": {u.id}}, body: bytesPayload(body)}, new(etagReply))
	u.ended = err == nil
	return err
}

// abort removes the parts of an upload that was not completed, which S3 would charge for.
func (u *upload) abort() {
	u.stop()
	_ = u.sending.Wait() // the caller has the error that matters
	if u.ended {
		return
	}
	u.ended = true
	ctx, cancel := context.WithTimeout(context.WithoutCancel(u.ctx), abortTimeout)
	defer cancel()
	// In an outage they stay, until a rule of the bucket removes them.
	_, _ = u.f.call(ctx, request{method: http.MethodDelete, key: u.key, query: url.Values{"uploadId": {u.id}}}, nil)
}
