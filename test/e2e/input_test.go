package e2e

import (
	"compress/gzip"
	"compress/zlib"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tezling/tezling/internal/testkit/minicluster"
	"github.com/tezling/tezling/test/internal/jobtest"
)

const bom = "\xef\xbb\xbf"

// awkwardText is small enough to be split at every byte.
var awkwardText = map[string]string{
	"crlf":                 "one two\r\nthree\r\n\r\n\r\none\r\n",
	"lone-cr":              "one\rtwo\r\rthree\n\rfour\r",
	"bom":                  bom + "one two\n" + bom + "three\n",
	"bom-only":             bom,
	"invalid":              "caf\xe9 \xff\xfe a\xc3 \xe2\x82 \xed\xa0\x80 \xf0\x9f\x98 \xc0\xaf \xf4\x90\x80\x80 nul\x00byte\n",
	"scripts":              "naïve 日本語 😀 \uffff \ufffd no\u00a0break line\u2028separator\n",
	"spaces":               " \tone\ftwo\vthree  \n\n\n",
	"no-last-newline":      "one\ntwo",
	"empty":                "",
	"with space & 100%20+": "four\n",
	"#?;='\"[a]{b,c}*$x":   "five\n",
	"_hidden":              "unseen\n",
	".hidden":              "unseen\n",
}

func TestTextInput(t *testing.T) {
	// The JVM cannot open a local file with a name like this unless its locale is UTF-8.
	awkward := upload(t, jobtest.Merge(awkwardText, map[string]string{"données 日本語 😀": "six\n"}))
	long := upload(t, map[string]string{
		"many-words": "first\r\n" + strings.Repeat("a few words ", mb/12) + "\r\nlast\n",
		"one-word":   strings.Repeat("x", 5*mb) + "\rafter\n",
	})
	text := zipfText(t, 5, mb/4)
	compressed := upload(t, map[string]string{
		"one.gz":       compress(t, gzip.NewWriter, text),
		"members.gz":   compress(t, gzip.NewWriter, bom+"first mem") + compress(t, gzip.NewWriter, "ber\r\nsecond\n"),
		"empty.gz":     compress(t, gzip.NewWriter, ""),
		"text.deflate": compress(t, zlib.NewWriter, text),
		"plain":        text[:1000],
	})
	local := t.TempDir()
	for name, text := range awkwardText {
		if err := os.WriteFile(filepath.Join(local, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}

	count := func(name, input string, s settings, flags ...string) example {
		return example{
			name: name, class: minicluster.WordCount, settings: s, flags: flags, input: input, reducers: 2,
			check: func(t *testing.T, o outcome) { wantAtLeast(t, "words", o.counter("REDUCE_INPUT_GROUPS"), 5) },
		}
	}
	splitFile := count("splits in a file", awkward, splits(40, 0))
	splitFile.class = "tezling.session.SplitFileWordCount"
	ordered := count("whole files", awkward, nil)
	ordered.class = minicluster.OrderedWordCount
	compare(t,
		ordered,
		count("splits of 1 byte", awkward, splits(1, 2)),
		count("splits of 2 bytes", awkward, splits(2, 2)),
		count("splits of 7 bytes", awkward, splits(7, 2)),
		count("ungrouped splits", awkward, splits(40, 0), "-disableSplitGrouping"),
		count("splits from the client", awkward, splits(40, 2), "-generateSplitInClient"),
		count("long lines", long, nil),
		count("long lines across splits", long, splits(mb-1, 2)),
		count("gzip and deflate", compressed, splits(500, 2)),
		count("local files", "file://"+local, splits(7, 2)),
		example{name: "only an empty file", class: minicluster.OrderedWordCount, input: awkward + "/empty", reducers: 2},
		splitFile, // last, since its local resources call for new containers
	)
}

func TestCorruptInputFailsAndCommitsNothing(t *testing.T) {
	sound := compress(t, gzip.NewWriter, zipfText(t, 6, mb/4))
	flipped := []byte(sound)
	flipped[len(flipped)-5] ^= 1 // in the trailer's CRC-32

	var examples []example
	for name, data := range map[string]string{"truncated.gz": sound[:len(sound)/2], "bad-checksum.gz": string(flipped)} {
		examples = append(examples, example{
			name:     name,
			class:    minicluster.WordCount,
			flags:    []string{"-disableSplitGrouping"},
			input:    upload(t, map[string]string{"sound.gz": sound, name: data}),
			reducers: 2,
			fails:    true,
			check: func(t *testing.T, o outcome) {
				// A task that is still running may make its work folder after the AM has cleaned up.
				delete(o.files, "_temporary/")
				if len(o.files) > 0 {
					t.Errorf("the output holds %q", slices.Sorted(maps.Keys(o.files)))
				}
				// Java's message does not name the file.
				if o.runtime == minicluster.Tezling && !strings.Contains(o.Diagnostics, name) {
					t.Errorf("the diagnostics do not name %s: %s", name, o.Diagnostics)
				}
			},
		})
	}
	compare(t, examples...)
}

func compress[W io.WriteCloser](t *testing.T, newWriter func(io.Writer) W, text string) string {
	t.Helper()
	var out strings.Builder
	w := newWriter(&out)
	if _, err := io.WriteString(w, text); err != nil {
		t.Fatal(err)
	}
	if err := w.Close(); err != nil {
		t.Fatal(err)
	}
	return out.String()
}
