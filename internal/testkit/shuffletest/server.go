// Package shuffletest serves the tests and benchmarks of the shuffle. It has a
// fake of the node's shuffle service that speaks the real protocol and lets a
// test break any reply, and it makes keys and records of several shapes.
package shuffletest

import (
	"crypto/hmac"
	"crypto/sha1" //nolint:gosec // the protocol's choice
	"crypto/x509"
	"encoding/base64"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/tezling/tezling/internal/base/writable"
	"github.com/tezling/tezling/internal/shuffle/ifile"
)

// Server is a shuffle service on the loopback interface.
type Server struct {
	Host string
	Port int
	// Requests and Connections count what the server has accepted.
	Requests, Connections atomic.Int64

	secret    []byte
	composite bool

	mu        sync.Mutex
	outputs   map[string]output
	intercept func(*Exchange)
}

type output struct {
	data  []byte
	index []ifile.Extent
}

// Exchange is a request with its reply, before that is sent.
type Exchange struct {
	Request    *http.Request
	Components []string

	Status int
	Header http.Header // has the length of the body as it was made
	Body   net.Buffers // its slices are shared: replace them, do not change them
	// Stall keeps the connection open and silent after the body.
	Stall bool
}

// NewServer starts a service that lasts as long as the test. If composite is set
// it answers as tez_shuffle, otherwise as mapreduce_shuffle.
func NewServer(t testing.TB, secret []byte, composite bool) *Server {
	s, server := newServer(t, secret, composite)
	server.Start()
	return s
}

// NewTLSServer starts a mapreduce_shuffle behind TLS, and returns its certificate.
func NewTLSServer(t testing.TB, secret []byte) (*Server, *x509.Certificate) {
	s, server := newServer(t, secret, false)
	server.StartTLS()
	return s, server.Certificate()
}

func newServer(t testing.TB, secret []byte, composite bool) (*Server, *httptest.Server) {
	s := &Server{secret: secret, composite: composite, outputs: make(map[string]output)}
	server := httptest.NewUnstartedServer(http.HandlerFunc(s.serve))
	server.Config.ConnState = func(_ net.Conn, state http.ConnState) {
		if state == http.StateNew {
			s.Connections.Add(1)
		}
	}
	addr := server.Listener.Addr().(*net.TCPAddr)
	s.Host, s.Port = addr.IP.String(), addr.Port
	t.Cleanup(server.Close)
	return s, server
}

// Put serves a data file under a path component.
func (s *Server) Put(component string, data []byte, index []ifile.Extent) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.outputs[component] = output{data, index}
}

// Intercept has f see, and perhaps change, each later exchange.
func (s *Server) Intercept(f func(*Exchange)) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.intercept = f
}

func (s *Server) serve(w http.ResponseWriter, r *http.Request) {
	s.Requests.Add(1)
	x := &Exchange{Request: r, Components: strings.Split(r.FormValue("map"), ","), Header: w.Header()}
	s.mu.Lock()
	x.Status = s.answer(x)
	intercept := s.intercept
	s.mu.Unlock()
	if intercept != nil {
		intercept(x)
	}
	w.WriteHeader(x.Status)
	_, _ = x.Body.WriteTo(w) // the client may hang up
	if x.Stall {
		_ = http.NewResponseController(w).Flush()
		<-r.Context().Done()
	}
}

func (s *Server) answer(x *Exchange) (status int) {
	r := x.Request
	from, to, ranged := strings.Cut(r.FormValue("reduce"), "-")
	first, err := strconv.Atoi(from)
	last := first
	if ranged && err == nil {
		last, err = strconv.Atoi(to)
	}
	if err != nil || ranged && !s.composite || r.URL.Path != "/mapOutput" || !strings.HasPrefix(r.FormValue("job"), "job_") ||
		r.Header.Get("name") != "mapreduce" || r.Header.Get("version") != "1.0.0" {
		return http.StatusBadRequest
	}
	hash := r.Header.Get("UrlHash")
	if hash != s.sign(fmt.Sprint(s.Port)+r.RequestURI) {
		return http.StatusUnauthorized
	}
	size := 0
	keepAlive := r.FormValue("keepAlive") == "true"
	for at, component := range x.Components {
		out, ok := s.outputs[component]
		if !ok || last >= len(out.index) {
			x.Body = net.Buffers{[]byte("Could not find output/" + component + "/file.out.index")}
			return http.StatusInternalServerError
		}
		var headers []byte
		if s.composite {
			headers = writable.AppendVInt(headers, int64(last-first+1))
		}
		for i, e := range out.index[first : last+1] {
			headers = AppendHeader(headers, component, e, first+i)
		}
		segments := out.data[out.index[first].Offset : out.index[last].Offset+out.index[last].Part]
		if s.composite && len(segments) == 0 { // the real handler throws
			return http.StatusInternalServerError
		}
		// With keep-alive, tez_shuffle looks each output up once and discards the entry
		// when it has sent it. A second mention throws, and nothing more is sent.
		if s.composite && keepAlive && slices.Contains(x.Components[:at], component) {
			x.Stall = true
		}
		if !x.Stall {
			x.Body = append(x.Body, headers, segments)
		}
		size += len(headers) + len(segments)
	}
	x.Header.Set("name", "mapreduce")
	x.Header.Set("version", "1.0.0")
	x.Header.Set("ReplyHash", s.sign(hash))
	if keepAlive {
		x.Header.Set("Content-Length", strconv.Itoa(size))
	} else {
		x.Header.Set("Connection", "close")
		x.Header.Set("Transfer-Encoding", "identity")
	}
	return http.StatusOK
}

func (s *Server) sign(message string) string {
	mac := hmac.New(sha1.New, s.secret)
	mac.Write([]byte(message))
	return base64.StdEncoding.EncodeToString(mac.Sum(nil))
}

// AppendHeader appends the ShuffleHeader that precedes a segment in a reply.
func AppendHeader(b []byte, component string, e ifile.Extent, partition int) []byte {
	b = append(b, Text(component)...)
	return writable.AppendVInt(writable.AppendVInt(writable.AppendVInt(b, e.Part), e.Raw), int64(partition))
}
