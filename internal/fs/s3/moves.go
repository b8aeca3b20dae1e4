package s3

import (
	"context"
	"crypto/md5"
	"encoding/base64"
	"encoding/xml"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/sync/errgroup"

	"github.com/tezling/tezling/internal/fs/vfs"
)

// activeCopies is how many objects, or parts of one, are copied at once.
const activeCopies = 10

var errRoot = errors.New("it is the bucket's root")

func (f *fileSystem) Delete(ctx context.Context, p vfs.Path) error {
	if keyOf(p) == "" {
		return p.Error("delete", errRoot)
	}
	e, err := f.find(ctx, p)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err == nil {
		err = f.eachBatch(ctx, p, e, func(objects []object) error { return f.remove(ctx, objects) })
	}
	if err == nil {
		err = f.keepParent(ctx, p)
	}
	return p.Error("delete", err)
}

// eachBatch visits a file, or all objects below a directory.
func (f *fileSystem) eachBatch(ctx context.Context, p vfs.Path, e entry, visit func([]object) error) error {
	if !e.isDir {
		return visit([]object{e.object})
	}
	for listed, err := range f.pages(ctx, prefixOf(p), "", f.pageSize) {
		if err == nil {
			err = visit(listed.Contents)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (f *fileSystem) remove(ctx context.Context, objects []object) error {
	for batch := range slices.Chunk(objects, f.deleteSize) {
		if err := f.removeBatch(ctx, batch); err != nil {
			return err
		}
	}
	return nil
}

func (f *fileSystem) removeBatch(ctx context.Context, objects []object) error {
	type named struct{ Key string }
	var batch struct {
		XMLName xml.Name `xml:"Delete"`
		Quiet   bool
		Object  []named
	}
	batch.Quiet = true
	for _, o := range objects {
		// XML has no way to write most control characters.
		if len(objects) > 1 && !strings.ContainsFunc(o.Key, unicode.IsControl) {
			batch.Object = append(batch.Object, named{o.Key})
		} else if err := f.removeOne(ctx, o.Key); err != nil {
			return err
		}
	}
	if batch.Object == nil {
		return nil
	}
	body, err := xml.Marshal(batch)
	if err != nil {
		return err
	}
	sum := md5.Sum(body)
	header := http.Header{"Content-Md5": {base64.StdEncoding.EncodeToString(sum[:])}}
	var left struct{ Error []named }
	_, err = f.call(ctx, request{method: http.MethodPost, query: url.Values{"delete": {""}}, header: header, body: bytesPayload(body)}, &left)
	// Alone, a key is tried again or gives its own error.
	for i := 0; i < len(left.Error) && err == nil; i++ {
		err = f.removeOne(ctx, left.Error[i].Key)
	}
	return err
}

func (f *fileSystem) removeOne(ctx context.Context, key string) error {
	_, err := f.call(ctx, request{method: http.MethodDelete, key: key}, nil)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}

func (f *fileSystem) Rename(ctx context.Context, from, to vfs.Path, overwrite bool) error {
	if err := f.rename(ctx, from, to, overwrite); err != nil {
		return from.Error("rename", fmt.Errorf("to %s: %w", to, err))
	}
	return nil
}

func (f *fileSystem) rename(ctx context.Context, from, to vfs.Path, overwrite bool) error {
	source, err := f.find(ctx, from)
	switch {
	case err != nil:
		return err
	case keyOf(from) == "" || keyOf(to) == "":
		return errRoot
	case strings.HasPrefix(prefixOf(to), prefixOf(from)):
		return errors.New("that is the path itself, or below it")
	}
	switch target, err := f.find(ctx, to); {
	case errors.Is(err, fs.ErrNotExist):
	case err != nil:
		return err
	case !overwrite || target.isDir != source.isDir || target.filled:
		return fs.ErrExist
	}
	// Nothing is deleted before all is copied, so that a failure leaves the source whole.
	var copied []object
	err = f.eachBatch(ctx, from, source, func(objects []object) error {
		copied = append(copied, objects...)
		return f.copyAll(ctx, objects, keyOf(from), keyOf(to))
	})
	if err == nil {
		err = f.remove(ctx, copied)
	}
	if err == nil && from.Dir() != to.Dir() {
		err = f.keepParent(ctx, from)
	}
	return err
}

// copyAll gives objects keys that begin otherwise.
func (f *fileSystem) copyAll(ctx context.Context, objects []object, from, to string) error {
	copies, ctx := errgroup.WithContext(ctx)
	copies.SetLimit(activeCopies)
	for _, o := range objects {
		copies.Go(func() error { return f.copy(ctx, o, to+o.Key[len(from):]) })
	}
	return copies.Wait()
}

// etagReply is the result of a copy, and of an upload's end.
type etagReply struct{ ETag string }

func (f *fileSystem) copy(ctx context.Context, o object, to string) error {
	if strings.HasSuffix(to, "/") {
		return f.putMarker(ctx, to)
	}
	source := http.Header{"X-Amz-Copy-Source": {escape(f.bucket + "/" + o.Key)}}
	if f.pinned && o.ETag != "" {
		source.Set("X-Amz-Copy-Source-If-Match", o.ETag)
	}
	const largestCopy = 5 << 30
	if o.Size < min(f.copyInParts, largestCopy) {
		maps.Copy(source, f.objectHeaders)
		_, err := f.call(ctx, request{method: http.MethodPut, key: to, header: source}, new(etagReply))
		return err
	}
	u, err := f.startUpload(ctx, to, activeCopies)
	if err != nil {
		return err
	}
	defer u.abort()
	size := max(f.partSize, (o.Size+maxParts-1)/maxParts)
	for at := int64(0); at < o.Size && err == nil; at += size {
		header := source.Clone()
		header.Set("X-Amz-Copy-Source-Range", byteRange(at, min(at+size, o.Size)))
		err = u.add(header, payload{}, func() {})
	}
	if err != nil {
		return err
	}
	return u.complete()
}

func byteRange(from, to int64) string { return fmt.Sprintf("bytes=%d-%d", from, to-1) }
