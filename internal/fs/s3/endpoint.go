package s3

import (
	"cmp"
	"errors"
	"fmt"
	"net"
	"net/url"
	"regexp"
	"strings"
	"sync"

	"github.com/aws/smithy-go/encoding/httpbinding"

	"github.com/tezling/tezling/internal/fs/vfs"
)

// defaultRegion is where S3A starts, and is told the bucket's own.
const defaultRegion = "us-east-2"

// endpoint says where a bucket's requests go.
type endpoint struct {
	bucket       string
	scheme, host string // no host means AWS's own, for the region
	basePath     string
	region       string
	pathStyle    bool
	crossRegion  bool
}

var (
	regionInHost = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?:^|\.)s3[.-](?:dualstack\.)?([a-z0-9-]+)\.`) })
	// plainName matches a region, and a bucket that can be part of a host's name.
	plainName  = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[a-z0-9][a-z0-9-]{1,61}[a-z0-9]$`) })
	bucketName = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[A-Za-z0-9][\w.-]*$`) })
)

func readEndpoint(c bucketConf) (endpoint, error) {
	e := endpoint{
		bucket: c.bucket, scheme: "https", region: c.text("endpoint.region"),
		pathStyle:   c.Bool(c.key("path.style.access"), false) || !plainName().MatchString(c.bucket),
		crossRegion: c.Bool(c.key("cross.region.access.enabled"), true),
	}
	switch _, hasRegion := c.Lookup(c.key("endpoint.region")); {
	case !bucketName().MatchString(c.bucket):
		return e, errors.New("the path names no bucket; write it as s3a://bucket/key") // what it has instead may be a secret
	case strings.HasSuffix(c.bucket, "--x-s3"):
		return e, vfs.Unsupportedf("the bucket %s is in S3 Express, which has no Go twin", c.bucket)
	case hasRegion && e.region == "":
		return e, vfs.Unsupportedf("%s is empty, which leaves the region to Java's own search", c.key("endpoint.region"))
	}
	if address := c.text("endpoint"); address != "" && !strings.HasSuffix(address, "s3.amazonaws.com") {
		if err := e.setAddress(address, c.Bool(c.key("connection.ssl.enabled"), true)); err != nil {
			return e, fmt.Errorf("%s %w", c.key("endpoint"), err)
		}
	}
	if found := regionInHost().FindStringSubmatch(e.host); found != nil && e.region == "" {
		e.region = strings.Replace(found[1], "external-1", "us-east-1", 1)
	}
	e.region = cmp.Or(e.region, defaultRegion)
	return e, nil
}

func (e *endpoint) setAddress(address string, secure bool) error {
	switch {
	case strings.Contains(address, "://"):
	case secure:
		address = "https://" + address
	default:
		address = "http://" + address
	}
	u, err := url.Parse(address)
	if err != nil || u.Hostname() == "" || u.User != nil || u.Scheme != "http" && u.Scheme != "https" {
		return errors.New("must be a host, or a URL such as https://host:port") // its value may hold a password
	}
	e.scheme, e.host, e.basePath = u.Scheme, u.Host, strings.TrimSuffix(u.Path, "/")
	e.pathStyle = e.pathStyle || net.ParseIP(u.Hostname()) != nil
	return nil
}

// url returns the address of a key, or with none that of the bucket.
func (e endpoint) url(region, key string, query url.Values) *url.URL {
	u := &url.URL{Scheme: e.scheme, Host: e.host, Path: e.basePath + "/" + key}
	if e.host == "" {
		u.Host = "s3." + region + ".amazonaws.com"
		if strings.HasPrefix(region, "cn-") {
			u.Host += ".cn"
		}
	}
	switch {
	case !e.pathStyle:
		u.Host = e.bucket + "." + u.Host
	case key == "":
		u.Path += e.bucket
	default:
		u.Path = e.basePath + "/" + e.bucket + "/" + key
	}
	u.RawPath, u.RawQuery = escape(u.Path), strings.ReplaceAll(query.Encode(), "+", "%20")
	return u
}

// escape encodes a path as signatures demand.
func escape(path string) string { return httpbinding.EscapePath(path, false) }
