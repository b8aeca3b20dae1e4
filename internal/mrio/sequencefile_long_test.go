//go:build long

package mrio

import (
	"bytes"
	"os"
	"path/filepath"
	"testing"

	"github.com/tezling/tezling/child/ipo"
	"github.com/tezling/tezling/internal/base/conf"
	"github.com/tezling/tezling/internal/base/writable"
	"github.com/tezling/tezling/internal/fs/vfs"
	"github.com/tezling/tezling/internal/mrio/splits"
	"github.com/tezling/tezling/internal/testkit/minicluster"
)

func sequenceCases() (cases []outputCase) {
	pairs := outputCase{schema: ipo.Schema{Key: writable.Text.Class, Value: writable.Bytes.Class}}
	for _, n := range []int{0, 1, 110_000, 5, 300_000, 20, 128} {
		pairs.records = append(pairs.records, [2][]byte{writable.AppendText(nil, randomBytes(n%200)), writable.AppendBytes(nil, randomBytes(n))})
	}
	keys := outputCase{schema: ipo.Schema{Key: writable.Int.Class, Value: writable.Null.Class}, records: [][2][]byte{{{0, 0, 1, 2}, nil}, {{255, 0, 0, 0}, nil}}}
	for _, c := range []outputCase{pairs, keys, {schema: keys.schema}} {
		c = c.with("mapreduce.job.output.key.class", c.schema.Key, "mapreduce.job.output.value.class", c.schema.Value, "io.seqfile.compress.blocksize", "1000",
			oldNames.outputKey, hadoop+"mapred.SequenceFileOutputFormat", newNames.outputKey, hadoop+"mapreduce.lib.output.SequenceFileOutputFormat")
		cases = append(cases, c, c.with(compressSetting, "true", compressSetting+".type", "NONE", "mapred.reducer.new-api", "true"))
		// Java's zstd needs Hadoop's native library.
		for _, codec := range []string{"Default", "Deflate", "Gzip", "Snappy", "Lz4"} {
			c = c.with(compressSetting, "true", compressSetting+".codec", hadoop+"io.compress."+codec+"Codec")
			cases = append(cases, c.with(compressSetting+".type", "RECORD"), c.with(compressSetting+".type", "BLOCK", "mapred.reducer.new-api", "true"))
		}
	}
	return cases
}

func onlyPart(t *testing.T, dir string) (splits.Range, []byte) {
	parts := orPanic(filepath.Glob(dir + "/part*"))
	if len(parts) != 1 {
		t.Fatalf("the parts are %q", parts)
	}
	content := orPanic(os.ReadFile(parts[0]))
	return splits.Range{Path: "file:" + parts[0], Length: int64(len(content))}, content
}

// aroundSyncs returns the offsets at which a record could change its split.
func aroundSyncs(content []byte) (cuts []int64) {
	const escape = "\xFF\xFF\xFF\xFF"
	cuts = append(cuts, 1, int64(len(content)-1))
	for at := 0; ; at += len(escape) {
		i := bytes.Index(content[at:], []byte(escape))
		if i < 0 {
			return cuts
		}
		at += i
		cuts = append(cuts, int64(at), int64(at+1))
	}
}

func TestSequenceFilesCrossBothWays(t *testing.T) {
	cases := sequenceCases()
	in := writable.AppendVInt(nil, int64(len(cases)))
	var javaDirs []string
	for i, c := range cases {
		javaDirs = append(javaDirs, t.TempDir())
		in = writable.AppendText(writable.AppendText(writable.AppendText(in, c.payload(javaDirs[i])), c.schema.Key), c.schema.Value)
		in = writable.AppendVInt(in, int64(len(c.records)))
		for _, r := range c.records {
			in = append(append(in, r[0]...), r[1]...)
		}
	}
	minicluster.Java(t, in, "tezling.mrio.Outputs")

	f := newFiles("user")
	var reads []readCase
	for i, c := range cases {
		goDir := t.TempDir()
		p := c.part(t, goDir)
		orPanic(0, c.run(f, p))
		var want []byte
		for _, r := range c.records {
			want = append(append(want, r[0]...), r[1]...)
		}
		for j, dir := range []string{javaDirs[i], goDir} {
			file, content := onlyPart(t, dir)
			var got []byte
			schema, err := f.ReadSequenceFile(p.Ctx, vfs.Client(conf.New(nil)), p.Catalog, file.Path, func(key, value []byte) error {
				got = append(append(got, key...), value...)
				return nil
			})
			if err != nil || schema != c.schema || !bytes.Equal(got, want) {
				t.Fatalf("%s, %v: %v, %v, %d bytes for %d", file.Path, c.settings, schema, err, len(got), len(want))
			}
			api := []string{"mapred.", "mapreduce.lib.input."}[j]
			read := readCase{format: api + "SequenceFileInputFormat", file: file}
			switch {
			case i%12 > 3: // the codec has no part in where a split ends
			case file.Length < 300:
				read.cuts = everyOffset(file)
			default:
				read.cuts = aroundSyncs(content)
			}
			reads = append(reads, read)
			if i%12 == 3 {
				reads = append(reads, readCase{format: api + "SequenceFileAsTextInputFormat", file: file},
					readCase{format: []string{"mapred.lib.", api}[j] + "CombineSequenceFileInputFormat", file: file})
			}
		}
	}
	compareReads(t, reads)
}
