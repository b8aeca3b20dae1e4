//go:build storage

package storage

import (
	"encoding/pem"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"log"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/tezling/tezling/internal/base/conf"
	"github.com/tezling/tezling/internal/fs/filesys"
	"github.com/tezling/tezling/internal/testkit/minicluster"
	"github.com/tezling/tezling/internal/testkit/vfstest"
	"github.com/tezling/tezling/test/internal/jobtest"
)

// A fault answers a request in the server's place, or else passes it on.
type fault func(w http.ResponseWriter, r *http.Request, server http.Handler)

// relay stands before an S3 server.
type relay struct {
	server http.Handler
	fault  atomic.Pointer[fault]
}

func newRelay(t *testing.T) *relay {
	address := minicluster.StartS3(t).Address
	return &relay{server: &httputil.ReverseProxy{ErrorLog: log.New(io.Discard, "", 0), Rewrite: func(r *httputil.ProxyRequest) {
		r.Out.URL.Scheme, r.Out.URL.Host = "http", address // the header Host is signed, and stays
	}}}
}

func (p *relay) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if f := p.fault.Load(); f != nil && r.UserAgent() == "tezling" {
		(*f)(w, r, p.server)
	} else {
		p.server.ServeHTTP(w, r)
	}
}

// inject lasts until the test ends, and meets only Go's requests.
func (p *relay) inject(t *testing.T, f fault) {
	p.fault.Store(&f)
	t.Cleanup(func() { p.fault.Store(nil) })
}

func (p *relay) listen(t *testing.T, start func(http.Handler) *httptest.Server) *httptest.Server {
	server := start(p)
	t.Cleanup(server.Close)
	return server
}

// outage fails the requests that write data.
func outage(w http.ResponseWriter, r *http.Request, server http.Handler) {
	if r.Method == http.MethodPut && r.ContentLength > 0 && r.URL.Query().Get("partNumber") != "1" {
		panic(http.ErrAbortHandler)
	}
	server.ServeHTTP(w, r)
}

const part = 5 << 20

var quickS3 = settings{
	"fs.s3a.multipart.size": "5M", "fs.s3a.multipart.threshold": "10M", "fs.s3a.paging.maximum": "3", "fs.s3a.bulk.delete.page.size": "2",
	"fs.s3a.retry.interval": "1ms", "fs.s3a.retry.throttle.interval": "1ms",
}

func bucketAt(t *testing.T, url string, more settings) vfstest.Subject {
	all := jobtest.Merge(minicluster.S3Settings(url), quickS3, settings{"fs.s3a.buffer.dir": t.TempDir()}, more)
	files, caller := filesys.New("me"), vfstest.Caller(t, conf.New(all))
	t.Cleanup(func() { must(t, files.Close()) })
	fsys, dir, err := files.Resolve(caller, "s3a://"+minicluster.Bucket+"/"+t.Name())
	must(t, err)
	s := vfstest.Subject{FS: fsys, Counters: caller.Counters, Dir: dir, Objects: true}
	s.Java.Set(all)
	return s
}

func TestS3(t *testing.T) {
	t.Setenv("EXTRA_CLASSPATH", minicluster.S3Classpath(t))
	relay := newRelay(t)
	url, ctx := relay.listen(t, httptest.NewServer).URL, t.Context()
	t.Run("contract", func(t *testing.T) { vfstest.Contract(t, bucketAt(t, url, nil)) })

	t.Run("parts and pages", func(t *testing.T) {
		s := bucketAt(t, url, nil)
		sizes := vfstest.Around(256<<10, part, 2*part)
		for _, size := range sizes {
			must(t, vfstest.Write(ctx, s.FS, s.Dir.Join("new", "a b+", fmt.Sprint(size)), vfstest.Data(size)))
			s.Java.Holds(s.Dir.Join("moved", "a b+", fmt.Sprint(size)), vfstest.Data(size))
		}
		must(t, s.FS.Mkdirs(ctx, s.Dir.Join("new", "empty")))
		must(t, s.FS.Rename(ctx, s.Dir.Join("new"), s.Dir.Join("moved"), false))
		s.Java.Expect("0", "list", s.Dir.Join("moved", "empty").String())
		s.Java.Write(t, "put", s.Dir.Join("moved", "a b+", "java"), vfstest.Data(3*part))
		s.Java.Run(t)
		vfstest.Holds(t, s.FS, s.Dir.Join("moved", "a b+", "java"), vfstest.Data(3*part))
		if infos, err := s.FS.List(ctx, s.Dir.Join("moved", "a b+")); len(infos) != len(sizes)+1 {
			t.Errorf("listed %d files: %v", len(infos), err)
		}
		must(t, s.FS.Delete(ctx, s.Dir.Join("moved")))
		// SeaweedFS goes on listing a prefix for a while after its last key.
		for _, gone := range []string{"new", "moved"} {
			if infos, err := s.FS.List(ctx, s.Dir.Join(gone, "a b+")); len(infos) > 0 || err != nil && !errors.Is(err, fs.ErrNotExist) {
				t.Errorf("%s still has %v: %v", gone, infos, err)
			}
		}
	})

	t.Run("TLS", func(t *testing.T) {
		secure, authority := relay.listen(t, httptest.NewTLSServer), filepath.Join(t.TempDir(), "ca.pem")
		must(t, os.WriteFile(authority, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: secure.Certificate().Raw}), 0o600))
		t.Setenv("SSL_CERT_FILE", authority)
		s := bucketAt(t, secure.URL, nil)
		must(t, errors.Join(s.FS.Inspect(ctx, s.Dir), vfstest.Write(ctx, s.FS, s.Dir, vfstest.Data(2*part+1))))
		vfstest.Holds(t, s.FS, s.Dir, vfstest.Data(2*part+1))
	})

	t.Run("a wrong secret", func(t *testing.T) {
		s := bucketAt(t, url, settings{"fs.s3a.bucket.warehouse.secret.key": "hush"})
		if _, err := s.FS.List(ctx, s.Dir); !errors.Is(err, fs.ErrPermission) || strings.Contains(err.Error(), "hush") {
			t.Errorf("got %v", err)
		}
	})

	t.Run("throttled and cut off", func(t *testing.T) {
		var requests atomic.Int32
		relay.inject(t, func(w http.ResponseWriter, r *http.Request, server http.Handler) {
			switch n := requests.Add(1); {
			case n%3 == 0:
				w.WriteHeader(http.StatusServiceUnavailable)
			case r.Header.Get("Range") != "":
				server.ServeHTTP(&shortReply{w, 700_000}, r)
			default:
				server.ServeHTTP(w, r)
			}
		})
		s, data := bucketAt(t, url, nil), vfstest.Data(3*part)
		must(t, errors.Join(vfstest.Write(ctx, s.FS, s.Dir.Join("a"), data), s.FS.Rename(ctx, s.Dir.Join("a"), s.Dir.Join("b"), false)))
		vfstest.Holds(t, s.FS, s.Dir.Join("b"), data)
		vfstest.HoldsRanges(t, s.FS, s.Dir.Join("b"), data, 5)
	})

	t.Run("replaced or deleted in mid-read", func(t *testing.T) {
		s := bucketAt(t, url, nil)
		for _, change := range []func() error{
			func() error { return vfstest.Write(ctx, s.FS, s.Dir, make([]byte, 1<<20)) }, func() error { return s.FS.Delete(ctx, s.Dir) },
		} {
			must(t, vfstest.Write(ctx, s.FS, s.Dir, vfstest.Data(1<<20)))
			r, err := s.FS.Open(ctx, s.Dir, 0, 10)
			must(t, err)
			_, err = r.Read(make([]byte, 10))
			must(t, errors.Join(err, change()))
			_, err = io.ReadAll(r)
			expect(t, err, "replaced or deleted", s.Dir.String())
			must(t, r.Close())
		}
	})

	t.Run("an outage in mid-write", func(t *testing.T) {
		s := bucketAt(t, url, nil)
		must(t, vfstest.Write(ctx, s.FS, s.Dir, []byte("old")))
		var aborted atomic.Int32
		relay.inject(t, func(w http.ResponseWriter, r *http.Request, server http.Handler) {
			if r.Method == http.MethodDelete && r.URL.Query().Has("uploadId") {
				aborted.Add(1)
			}
			outage(w, r, server)
		})
		expect(t, vfstest.Write(ctx, s.FS, s.Dir, vfstest.Data(8*part)), "after 8 tries", s.Dir.String())
		vfstest.Holds(t, s.FS, s.Dir, []byte("old"))
		if aborted.Load() != 1 {
			t.Errorf("the upload was aborted %d times", aborted.Load())
		}
	})
}

// shortReply breaks off after some bytes.
type shortReply struct {
	http.ResponseWriter
	left int
}

func (s *shortReply) Write(p []byte) (int, error) {
	s.left -= len(p)
	if s.left < 0 {
		return 0, io.ErrClosedPipe
	}
	return s.ResponseWriter.Write(p)
}
