package s3

import (
	"context"
	"encoding/xml"
	"errors"
	"fmt"
	"io/fs"
	"iter"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tezling/tezling/internal/fs/vfs"
)

// oldMarker ends the keys that stood for directories before S3A.
const oldMarker = "_$folder$"

// object is what S3 tells of a key.
type object struct {
	Key          string
	Size         int64
	ETag         string
	LastModified time.Time
}

func keyOf(p vfs.Path) string { return strings.TrimPrefix(p.Path, "/") }

// prefixOf returns how the keys below a directory begin, which is also its marker.
func prefixOf(dir vfs.Path) string { return strings.TrimPrefix(keyOf(dir)+"/", "/") }

// describe keeps whole seconds, since HEAD has no more.
func (o object) describe(p vfs.Path) vfs.Info {
	return vfs.Info{Path: p, Size: o.Size, Perm: 0o666, ModTime: time.Unix(o.LastModified.Unix(), 0)}
}

func directory(p vfs.Path) vfs.Info { return vfs.Info{Path: p, IsDir: true, Perm: fs.ModePerm} }

func (f *fileSystem) head(ctx context.Context, p vfs.Path) (object, error) {
	if keyOf(p) == "" {
		return object{}, fs.ErrNotExist
	}
	header, err := f.call(ctx, request{method: http.MethodHead, key: keyOf(p)}, nil)
	if err != nil {
		return object{}, err
	}
	o := object{Key: keyOf(p), ETag: header.Get("ETag")}
	o.LastModified, _ = http.ParseTime(header.Get("Last-Modified")) // nothing depends on it
	o.Size, err = strconv.ParseInt(header.Get("Content-Length"), 10, 64)
	return o, err
}

// page is a part of a listing.
type page struct {
	Contents       []object
	CommonPrefixes []struct{ Prefix string }
	EncodingType   string
	IsTruncated    bool
	Next           string `xml:"NextContinuationToken"`
}

// pages lists the keys with a prefix. With the delimiter "/", those further down come as their prefixes.
func (f *fileSystem) pages(ctx context.Context, prefix, delimiter string, size int) iter.Seq2[page, error] {
	// XML cannot hold every key.
	query := url.Values{"list-type": {"2"}, "prefix": {prefix}, "max-keys": {strconv.Itoa(size)}, "encoding-type": {"url"}}
	if delimiter != "" {
		query.Set("delimiter", delimiter)
	}
	return func(yield func(page, error) bool) {
		for {
			var p page
			_, err := f.call(ctx, request{method: http.MethodGet, query: query}, &p)
			if err == nil {
				err = p.check(prefix, query.Get("continuation-token"))
			}
			if !yield(p, err) || err != nil || !p.IsTruncated {
				return
			}
			query.Set("continuation-token", p.Next)
		}
	}
}

// UnmarshalXML keeps the entries of a reply that broke off out of the next one.
func (p *page) UnmarshalXML(d *xml.Decoder, start xml.StartElement) error {
	type fields page
	*p = page{}
	if start.Name.Local != "ListBucketResult" {
		return fmt.Errorf("the reply is a %s, and no listing", start.Name.Local)
	}
	return d.DecodeElement((*fields)(p), &start)
}

// check decodes the keys, and holds them to the prefix, since they may be deleted.
func (p *page) check(prefix, previous string) error {
	if p.IsTruncated && (p.Next == "" || p.Next == previous) {
		return errors.New("the listing does not say how it goes on")
	}
	var keys []*string
	for i := range p.Contents {
		keys = append(keys, &p.Contents[i].Key)
	}
	for i := range p.CommonPrefixes {
		keys = append(keys, &p.CommonPrefixes[i].Prefix)
	}
	for _, key := range keys {
		var err error
		if p.EncodingType == "url" {
			*key, err = url.QueryUnescape(*key)
		}
		if err != nil || !strings.HasPrefix(*key, prefix) {
			return fmt.Errorf("the listing of %q has the key %q", prefix, *key)
		}
	}
	return nil
}

// probeDir reports whether a directory exists, and whether it has more than its marker.
func (f *fileSystem) probeDir(ctx context.Context, dir vfs.Path) (exists, filled bool, err error) {
	prefix := prefixOf(dir)
	exists = prefix == ""
	for p, err := range f.pages(ctx, prefix, "/", 2) {
		filled = len(p.CommonPrefixes) > 0 || slices.ContainsFunc(p.Contents, func(o object) bool { return o.Key != prefix })
		exists = exists || filled || len(p.Contents) > 0
		if err != nil || filled {
			return exists, filled, err
		}
	}
	return exists, false, nil
}

// entry is a file or a directory.
type entry struct {
	object
	isDir, filled bool
}

func (f *fileSystem) find(ctx context.Context, p vfs.Path) (e entry, err error) {
	e.object, err = f.head(ctx, p)
	if !errors.Is(err, fs.ErrNotExist) {
		return e, err
	}
	e.isDir, e.filled, err = f.probeDir(ctx, p)
	if err == nil && !e.isDir {
		err = fs.ErrNotExist
	}
	return e, err
}

// Inspect asks a server once, since only that shows whether Go can reach it.
func (f *fileSystem) Inspect(ctx context.Context, p vfs.Path) error {
	if strings.Contains(p.Path, "/__magic") {
		return vfs.Unsupportedf("%s belongs to the magic committer, which has no Go twin", p)
	}
	// A JVM may still hold a client that it made under other settings.
	if _, err := f.credentials.retrieve(ctx); err != nil && ctx.Err() == nil {
		return vfs.Unsupportedf("%s: %v", p, err)
	}
	if _, ok := f.pool.reached.Load(f.endpoint); ok {
		return nil
	}
	uncounted := *f
	uncounted.counters = nil
	_, err := uncounted.head(ctx, p.Join("_probe"))
	switch _, answered := errors.AsType[*refusal](err); {
	case err == nil || answered:
		f.pool.reached.Store(f.endpoint, true)
		return nil
	case ctx.Err() != nil || errors.Is(err, fs.ErrPermission):
		return p.Error("inspect", err)
	}
	return vfs.Unsupportedf("Go gets no answer for %s, but a JVM may have its own trust store or proxy: %v", p, err)
}

func (f *fileSystem) Stat(ctx context.Context, p vfs.Path) (vfs.Info, error) {
	switch e, err := f.find(ctx, p); {
	case err != nil:
		return vfs.Info{}, p.Error("stat", err)
	case e.isDir:
		return directory(p), nil
	default:
		return e.describe(p), nil
	}
}

func (f *fileSystem) List(ctx context.Context, dir vfs.Path) (infos []vfs.Info, _ error) {
	prefix := prefixOf(dir)
	exists := prefix == ""
	for p, err := range f.pages(ctx, prefix, "/", f.pageSize) {
		if err != nil {
			return nil, dir.Error("list", err)
		}
		exists = exists || len(p.Contents)+len(p.CommonPrefixes) > 0
		infos = p.appendEntries(infos, dir)
	}
	if !exists {
		o, err := f.head(ctx, dir)
		if err != nil {
			return nil, dir.Error("list", err)
		}
		return []vfs.Info{o.describe(dir)}, nil
	}
	slices.SortStableFunc(infos, func(a, b vfs.Info) int { return strings.Compare(a.Path.Path, b.Path.Path) })
	return infos, nil
}

// appendEntries leaves out the markers, and the keys that no path can name.
func (p page) appendEntries(infos []vfs.Info, dir vfs.Path) []vfs.Info {
	child := func(key string) (vfs.Path, bool) {
		path := dir.Join(key[len(prefixOf(dir)):])
		return path, path != dir && path.Dir() == dir && !strings.HasSuffix(key, oldMarker)
	}
	for _, o := range p.Contents {
		if path, ok := child(o.Key); ok {
			infos = append(infos, o.describe(path))
		}
	}
	for _, below := range p.CommonPrefixes {
		if path, ok := child(below.Prefix); ok {
			infos = append(infos, directory(path))
		}
	}
	return infos
}

func (f *fileSystem) Mkdirs(ctx context.Context, p vfs.Path) error {
	for dir := p; keyOf(dir) != ""; dir = dir.Dir() {
		e, err := f.find(ctx, dir)
		switch {
		case errors.Is(err, fs.ErrNotExist):
			continue
		case dir == p && e.isDir:
			return nil
		case err == nil && !e.isDir:
			return p.Error("mkdirs", fmt.Errorf("%s is a file: %w", dir, fs.ErrExist))
		case err != nil && (dir == p || !errors.Is(err, fs.ErrPermission)): // a user may see only a part of the bucket
			return p.Error("mkdirs", err)
		}
		break
	}
	return p.Error("mkdirs", f.putMarker(ctx, prefixOf(p)))
}

func (f *fileSystem) putMarker(ctx context.Context, prefix string) error {
	if prefix == "" {
		return nil
	}
	header := f.newObject("application/x-directory")
	header.Del(storageClassHeader)
	_, err := f.call(ctx, request{method: http.MethodPut, key: prefix, header: header}, nil)
	return err
}

// newObject returns the headers of a request that makes an object.
func (f *fileSystem) newObject(contentType string) http.Header {
	header := f.objectHeaders.Clone()
	header.Set("Content-Type", contentType)
	return header
}

// keepParent gives a marker to a directory that has lost its last entry.
func (f *fileSystem) keepParent(ctx context.Context, p vfs.Path) error {
	exists, _, err := f.probeDir(ctx, p.Dir())
	if err == nil && !exists {
		err = f.putMarker(ctx, prefixOf(p.Dir()))
	}
	if errors.Is(err, fs.ErrPermission) { // the user's rights may end here
		return nil
	}
	return err
}
