package dfs

import (
	"errors"
	"testing"

	"github.com/tezling/tezling/child/ipo"
	"github.com/tezling/tezling/internal/base/codec"
	"github.com/tezling/tezling/internal/base/conf"
	"github.com/tezling/tezling/internal/base/memory"
	"github.com/tezling/tezling/internal/base/writable"
	"github.com/tezling/tezling/internal/fs/vfs"
	"github.com/tezling/tezling/internal/mrio/formats"
	"github.com/tezling/tezling/internal/testkit/ipotest"
	"github.com/tezling/tezling/internal/testkit/shuffletest"
	"github.com/tezling/tezling/internal/testkit/vfstest"
)

// BenchmarkTextFile times lines on their way to a DataNode and back.
func BenchmarkTextFile(b *testing.B) {
	const repeats = 16 // of keys that are too many for a codec to remember
	f, dir := setUp(b, options{"dfs.blocksize": "128m"})
	part := ipotest.New(b, nil)
	for _, c := range codec.All {
		part.Catalog.Add(c.Class, c)
	}
	for _, shape := range shuffletest.Shapes {
		keys := shuffletest.Pack(shuffletest.Keys(shape, 0, 250_000))
		for _, c := range []struct{ name, compress string }{{"plain", "false"}, {"snappy", "true"}} {
			job := formats.Job{Account: memory.Unlimited(), Catalog: part.Catalog, Conf: conf.New(options{
				"mapreduce.output.fileoutputformat.compress":       c.compress,
				"mapreduce.output.fileoutputformat.compress.codec": "org.apache.hadoop.io.compress.SnappyCodec",
			})}
			layout, err := formats.TextOutput(job)
			vfstest.Must(b, err)
			p := dir.Join("file" + layout.Extension())
			write := func(b *testing.B) {
				file, err := f.Create(b.Context(), p, true)
				vfstest.Must(b, err)
				w, err := layout.NewWriter(file, ipo.Schema{Key: writable.Text.Class, Value: writable.Null.Class})
				vfstest.Must(b, err)
				for range repeats {
					for _, key := range keys.All {
						_ = w.Write(key, nil) // the error sticks
					}
				}
				vfstest.Must(b, errors.Join(w.Close(), file.Close()))
			}
			b.Run("write/"+c.name+"/"+shape, func(b *testing.B) {
				shuffletest.Measure(b, repeats*keys.Count, func() { write(b) })
			})
			b.Run("read/"+c.name+"/"+shape, func(b *testing.B) {
				write(b)
				shuffletest.Measure(b, repeats*keys.Count, func() {
					if n := countLines(b, job, f, p); n != repeats*keys.Count {
						b.Fatalf("read %d lines", n)
					}
				})
			})
		}
	}
}

func countLines(b *testing.B, job formats.Job, f vfs.FS, p vfs.Path) (lines int) {
	r, err := formats.TextInput(job)
	vfstest.Must(b, err)
	defer r.Close()
	file, err := f.Open(b.Context(), p, 0, vfs.ToEnd)
	vfstest.Must(b, err)
	vfstest.Must(b, r.Open(b.Context(), formats.Range{FS: f, Path: p, Length: file.Size()}, file))
	for _, _, ok := r.Next(); ok; _, _, ok = r.Next() {
		lines++
	}
	vfstest.Must(b, errors.Join(r.Err(), file.Close()))
	return lines
}
