package s3

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/tezling/tezling/internal/fs/vfs"
)

const (
	unsignedPayload    = "UNSIGNED-PAYLOAD"
	storageClassHeader = "X-Amz-Storage-Class"
	regionHeader       = "X-Amz-Bucket-Region"
	// maxReply is far above a page of 1,000 keys.
	maxReply = 64 << 20
)

// request is a call to the bucket, which may be sent again.
type request struct {
	method, key string
	query       url.Values
	header      http.Header
	body        payload
}

// payload is the body of a request. The zero value is an empty one.
type payload struct {
	io.ReaderAt
	size int64
	sum  []byte // SHA-256, or nil where TLS protects the bytes
}

func bytesPayload(b []byte) payload {
	sum := sha256.Sum256(b)
	return payload{bytes.NewReader(b), int64(len(b)), sum[:]}
}

// call sends a request until it succeeds or must fail. It decodes the reply's XML, unless into is nil.
func (f *fileSystem) call(ctx context.Context, r request, into any) (header http.Header, err error) {
	if r.method == http.MethodGet || r.method == http.MethodHead {
		f.counter(vfs.ReadOps).Add(1)
	} else {
		f.counter(vfs.WriteOps).Add(1)
	}
	for tries := (retrier{f: f}); ; {
		header, err = f.exchange(ctx, r, into)
		if err == nil {
			return header, nil
		}
		if err = tries.after(ctx, err); err != nil {
			return nil, err
		}
	}
}

func (f *fileSystem) exchange(ctx context.Context, r request, into any) (http.Header, error) {
	response, err := f.send(ctx, r)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	reply, err := io.ReadAll(io.LimitReader(response.Body, maxReply))
	if err == nil && into != nil {
		err = decodeReply(reply, into)
	}
	return response.Header, err
}

// decodeReply finds the error that a long copy reports after it has announced success.
func decodeReply(reply []byte, into any) error {
	decoder := xml.NewDecoder(bytes.NewReader(reply))
	for {
		token, err := decoder.Token()
		if err != nil {
			return fmt.Errorf("the reply is not XML: %v", err)
		}
		root, ok := token.(xml.StartElement)
		if !ok {
			continue
		}
		if root.Name.Local == "Error" {
			return newRefusal(http.StatusInternalServerError, nil, reply)
		}
		return decoder.DecodeElement(into, &root)
	}
}

// send sends a request once. The caller closes the body of a success.
func (f *fileSystem) send(ctx context.Context, r request) (*http.Response, error) {
	signed, err := f.sign(ctx, r)
	if err != nil {
		return nil, err
	}
	// A client would follow redirects, for which the signature does not hold.
	response, err := f.pool.transport(f.timeouts).RoundTrip(signed)
	if err != nil {
		return nil, fmt.Errorf("S3 at %s: %w", signed.URL.Host, err)
	}
	if response.StatusCode < http.StatusMultipleChoices {
		return response, nil
	}
	defer response.Body.Close()
	const longest = 64 << 10
	reply, _ := io.ReadAll(io.LimitReader(response.Body, longest)) // the status says enough
	return nil, newRefusal(response.StatusCode, response.Header, reply)
}

func (f *fileSystem) sign(ctx context.Context, r request) (*http.Request, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	keys, err := f.credentials.retrieve(ctx)
	if err != nil {
		return nil, err
	}
	region := f.currentRegion()
	signed := (&http.Request{Method: r.method, URL: f.url(region, r.key, r.query), Header: f.allHeaders.Clone()}).WithContext(ctx)
	maps.Copy(signed.Header, r.header)
	signed.Header.Set("User-Agent", "tezling")
	if r.body.size > 0 {
		signed.Body, signed.ContentLength = io.NopCloser(io.NewSectionReader(r.body, 0, r.body.size)), r.body.size
	} else {
		r.body = bytesPayload(nil)
	}
	if !keys.HasKeys() {
		return signed, nil
	}
	sum := cmp.Or(hex.EncodeToString(r.body.sum), unsignedPayload)
	signed.Header.Set("X-Amz-Content-Sha256", sum)
	return signed, f.signer.SignHTTP(ctx, keys, signed, sum, "s3", region, time.Now())
}

func (f *fileSystem) currentRegion() string {
	if region, ok := f.pool.regions.Load(f.endpoint); ok {
		return region.(string)
	}
	return f.region
}

// refusal is S3's answer to a request that failed. The rest of that answer may quote credentials.
type refusal struct {
	Code, Message string

	status int
	region string // the bucket's, if the server tells
}

func newRefusal(status int, header http.Header, reply []byte) error {
	r := &refusal{status: status, region: header.Get(regionHeader)}
	_ = xml.Unmarshal(reply, r) // the reply to HEAD has no body
	return r
}

func (r *refusal) Error() string {
	return strings.TrimSuffix(fmt.Sprintf("S3 answered %d %s: %s", r.status, cmp.Or(r.Code, http.StatusText(r.status)), r.Message), ": ")
}

var errReplaced = errors.New("the object was replaced or deleted while it was being read")

func (r *refusal) Unwrap() error {
	switch {
	case r.status == http.StatusNotFound && (r.Code == "" || r.Code == "NoSuchKey"):
		return fs.ErrNotExist
	case r.status == http.StatusUnauthorized, r.status == http.StatusForbidden:
		return fs.ErrPermission
	case r.status == http.StatusPreconditionFailed:
		return errReplaced
	}
	return nil
}
