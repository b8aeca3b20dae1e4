package conf

import (
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"path/filepath"
	"time"
)

const (
	// maxIncludes bounds the files that one resource includes, at any depth.
	maxIncludes = 256
	// maxRequests is Java's limit for a chain of redirects.
	maxRequests = 20
	// downloadTimeout is longer than Linux tries to connect, so a host that drops
	// packets leads to the fallback, as it does in Java.
	downloadTimeout = 3 * time.Minute
)

// include applies the file at href and reports whether it exists.
func (r *resource) include(href string) (found bool, err error) {
	r.includes++
	if r.includes > maxIncludes {
		return false, fmt.Errorf("more than %d includes: look for a file that includes itself", maxIncludes)
	}
	doc, err := r.locate(href)
	if doc == nil {
		return false, err
	}
	return true, r.parse(doc)
}

// locate returns nil if there is nothing at href. Hadoop tries the classpath, then a
// URL, then the working directory; never the directory of the including file.
func (r *resource) locate(href string) (*document, error) {
	if filepath.IsLocal(href) {
		if doc, err := r.path.find(href); doc != nil || err != nil {
			return doc, err
		}
	}
	if u, err := url.Parse(href); err == nil {
		// To Java, any other scheme, such as hdfs, is part of a file's name.
		switch u.Scheme {
		case "file":
			href = u.Path + u.Opaque
		case "http", "https":
			return download(u)
		case "ftp", "jar", "jrt", "jmod", "mailto":
			return nil, fmt.Errorf("cannot include a URL of scheme %s: include a local copy instead", u.Scheme)
		}
	}
	return readFile(r.path.resolve(href))
}

// download returns nil if the server cannot be connected to. That is the only case
// in which Hadoop takes the fallback: an answer of 404 is an error.
func download(u *url.URL) (*document, error) {
	u.User = nil // Java does not send it
	redirected := false
	client := http.Client{
		Transport: &http.Transport{DisableKeepAlives: true}, // with no proxy from the environment, as in Java
		Timeout:   downloadTimeout,
		CheckRedirect: func(next *http.Request, earlier []*http.Request) error {
			redirected = true
			switch {
			case next.URL.Scheme != u.Scheme:
				return errors.New("it redirects to another scheme, which Hadoop does not follow")
			case len(earlier) >= maxRequests:
				return errors.New("too many redirects")
			}
			return nil
		},
	}
	response, err := client.Get(u.String())
	if failed, ok := errors.AsType[*net.OpError](err); ok && failed.Op == "dial" && !redirected {
		return nil, nil
	}
	if err != nil {
		return nil, fmt.Errorf("cannot include a URL: %w", err)
	}
	defer response.Body.Close()
	if response.StatusCode >= http.StatusBadRequest {
		return nil, fmt.Errorf("cannot include %s: the server answers %s", u, response.Status)
	}
	data, err := readLimited(response.Body)
	if err != nil {
		return nil, fmt.Errorf("cannot include %s: %w", u, err)
	}
	return &document{u.String(), data}, nil
}
