package codec

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/tezling/tezling/internal/base/conf"
	"github.com/tezling/tezling/internal/testkit/minicluster"
)

// request is one question to Java, with the check of its reply.
type request struct {
	Op       string            `json:"op"`
	Name     string            `json:"name"`
	Settings map[string]string `json:"settings,omitempty"`
	Data     []byte            `json:"data,omitempty"`
	Step     int               `json:"step"`

	label string
	check func(java reply) error
}

type reply struct {
	Data  []byte
	Error string
}

// agrees returns nil if both sides failed, or both gave the same bytes.
func (java reply) agrees(data []byte, err error) error {
	if (err != nil) == (java.Error != "") && (err != nil || bytes.Equal(data, java.Data)) {
		return nil
	}
	return fmt.Errorf("got %.60q (%d bytes), %v; Java %.60q (%d bytes), %q", data, len(data), err, java.Data, len(java.Data), java.Error)
}

// exchanges has each side read what the other wrote. Java has zstd only through
// a native library, so that codec is left out.
func exchanges(t *testing.T) (requests []request) {
	large := slices.Concat(words(300<<10), noise(300<<10))
	for _, setup := range [][]string{
		{"DefaultCodec"}, {"DeflateCodec", "zlib.compress.level", "NO_COMPRESSION"},
		{"GzipCodec"}, {"GzipCodec", "zlib.compress.level", " BEST_SPEED "},
		{"SnappyCodec"}, {"Lz4Codec"}, {"Lz4Codec", "io.compression.codec.lz4.use.lz4hc", "true"},
		{"SnappyCodec", "io.compression.codec.snappy.buffersize", "1024"},
		{"SnappyCodec", "io.compression.codec.snappy.buffersize", "1048576"},
		{"Lz4Codec", "io.compression.codec.lz4.buffersize", "1024"},
		{"Lz4Codec", "io.compression.codec.lz4.buffersize", "1048576"},
	} {
		settings := map[string]string{}
		if len(setup) > 1 {
			settings[setup[1]] = setup[2]
		}
		c, err := named(setup[0]).Configure(conf.New(settings))
		if err != nil {
			t.Fatal(err)
		}
		for _, data := range [][]byte{nil, []byte("a"), large} {
			r := request{Op: "decompress", Name: c.Class, Settings: settings, label: fmt.Sprint(setup, len(data))}
			r.Data, r.check = compress(t, c, data, 5000), func(java reply) error { return java.agrees(data, nil) }
			requests = append(requests, r)

			r.Op, r.Data = "compress", data
			r.check = func(java reply) error { return reply{data, java.Error}.agrees(decompress(c, java.Data)) }
			for _, r.Step = range []int{500, len(large)} {
				requests = append(requests, r)
			}
		}
	}
	return requests
}

func gzipWith(header gzip.Header) []byte {
	var out bytes.Buffer
	w := gzip.NewWriter(&out)
	w.Header = header
	_, _ = w.Write([]byte("text"))
	_ = w.Close()
	return out.Bytes()
}

func oddStreams(t *testing.T) (requests []request) {
	for _, c := range All {
		if c.format == zstdFormat {
			continue
		}
		one, empty := compress(t, c, words(100), 100), compress(t, c, nil, 1)
		streams := map[string][]byte{
			"no bytes":          nil,
			"two streams":       slices.Concat(one, one),
			"an empty between":  slices.Concat(one, empty, one),
			"padded with zeros": slices.Concat(one, make([]byte, 512)),
		}
		if !c.InBlocks() { // there Java takes a cut for the end, as only our text input does
			streams["cut"] = one[:len(one)-1]
			streams["trailing line end"] = slices.Concat(one, []byte("\n"))
			streams["trailing text"] = slices.Concat(one, []byte("some more text follows"))
			streams["wrong checksum"] = slices.Concat(one[:len(one)-1], []byte{^one[len(one)-1]})
		}
		if c.format == gzipFormat {
			full := gzipWith(gzip.Header{Name: "é.txt", Comment: "note", Extra: []byte("extra")})
			streams["full header"] = full
			streams["cut in a name"] = slices.Concat(one, full[:19])
			streams["longest name"] = gzipWith(gzip.Header{Name: strings.Repeat("n", 255)})
		}
		for label, stream := range streams {
			requests = append(requests, request{Op: "decompress", Name: c.Class, Data: stream, label: label,
				check: func(java reply) error { return java.agrees(decompress(c, stream)) }})
		}
	}
	return requests
}

// hadoopsBzip2 reads what Hadoop's own writer made, which randomises a block
// that it finds too slow to sort.
func hadoopsBzip2(t *testing.T) []request {
	read := func(java reply) ([]byte, error) { return io.ReadAll(openBzip2(t, bytes.NewReader(java.Data))) }
	text := slices.Concat(words(950<<10), noise(10<<10))
	repeats := bytes.Repeat([]byte("the same line\n"), 40_000)
	return []request{
		{Op: "compress", Name: Bzip2Class, Data: text, Step: len(text), label: "words",
			check: func(java reply) error { return reply{text, java.Error}.agrees(read(java)) }},
		{Op: "compress", Name: Bzip2Class, Data: repeats, Step: len(text), label: "repeats",
			check: func(java reply) error { return reply{repeats, java.Error}.agrees(read(java)) }},
	}
}

func fileNames() (requests []request) {
	for _, settings := range []map[string]string{
		nil,
		{"io.compression.codecs": "\n " + hadoopPackage + "DefaultCodec,," + Bzip2Class + "\n"},
		{"io.compression.codecs": passthroughClass, "io.compress.passthrough.extension": "gz"},
	} {
		for _, name := range []string{"a.gz", "/d/A.GZ", ".gz", "agz", "a.gz.txt", "d.gz/a", "a.tar.gz", "a.tgz",
			"a.deflate", "a.bz2", "a.snappy", "a.lz4", "a.zst", "a.xz", "a.passthrough", "part-0"} {
			requests = append(requests, request{Op: "classify", Name: name, Settings: settings, label: fmt.Sprint(settings),
				check: func(java reply) error { return java.agrees([]byte(ClassForFile(conf.New(settings), name)), nil) }})
		}
	}
	return requests
}

func TestAgreesWithJava(t *testing.T) {
	requests := slices.Concat(exchanges(t), oddStreams(t), hadoopsBzip2(t), fileNames())
	input, err := json.Marshal(requests)
	if err != nil {
		t.Fatal(err)
	}
	var replies []reply
	if err := json.Unmarshal(minicluster.Java(t, input, "tezling.codec.Oracle"), &replies); err != nil {
		t.Fatal(err)
	}
	for i, r := range requests {
		if err := r.check(replies[i]); err != nil {
			t.Errorf("%s %s, %s: %v", r.Op, r.Name, r.label, err)
		}
	}
}
