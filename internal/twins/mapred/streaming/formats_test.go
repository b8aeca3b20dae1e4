package streaming

import (
	"bytes"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/google/go-cmp/cmp"

	"github.com/tezling/tezling/child/ipo"
	"github.com/tezling/tezling/internal/base/conf"
	"github.com/tezling/tezling/internal/base/memory"
	"github.com/tezling/tezling/internal/base/subprocess"
	"github.com/tezling/tezling/internal/base/writable"
)

func arguments(line string) (texts []string) {
	for _, w := range subprocess.SplitWords(line) {
		texts = append(texts, w.Text)
	}
	return texts
}

func TestSplitWords(t *testing.T) {
	for line, want := range map[string][]string{
		` a  b `:              {"a", "b"},
		`awk '{print "a b"}'`: {"awk", `{print "a b"}`},
		`cut -d" "x ''`:       {"cut", "-d", " ", "x"},
		"a\\ b\tc":            {`a\`, "b\tc"},
		`a 'é b`:              {"a", "é b"},
	} {
		if got := arguments(line); !slices.Equal(got, want) {
			t.Errorf("%s gives %q, want %q", line, got, want)
		}
	}
}

func FuzzSplitWords(f *testing.F) {
	f.Add(`bash -c "a 'b' | c"d '' 'e`)
	model := regexp.MustCompile(`'([^']*)'?|"([^"]*)"?|([^ '"]+)`)
	f.Fuzz(func(t *testing.T, line string) {
		var want []string
		for _, m := range model.FindAllStringSubmatch(line, -1) {
			if text := m[1] + m[2] + m[3]; text != "" {
				want = append(want, text)
			}
		}
		if got := arguments(line); !slices.Equal(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	})
}

// serialized keeps keys and values in turn.
type serialized []string

func (s *serialized) Write(key, value []byte) error {
	*s = append(*s, string(key), string(value))
	return nil
}

func parseAll(t *testing.T, reader string, job settings, r io.Reader) (got serialized, err error) {
	settings := conf.New(job)
	settings.Set("stream.map.output.reader.class", ioPrefix+reader+"OutputReader")
	newParser, _, err := outputFormat(settings, mapper)
	if err != nil {
		t.Fatal(err)
	}
	_, _, err = scan(memory.Unlimited(), r, newParser(&got))
	return got, err
}

func TestOutputFormats(t *testing.T) {
	fields := settings{"stream.map.output.field.separator": "::", "stream.num.map.output.key.fields": "2"}
	for _, c := range []struct {
		reader string
		job    settings
		output string
		want   serialized
		err    string
	}{
		{"Text", nil, "a\tb\tc\r\n\n\td\re", serialized{"\x01a", "\x03b\tc", "\x00", "\x00", "\x00", "\x01d", "\x01e", "\x00"}, ""},
		{"Text", fields, "a:::b::c::d\na::b\r", serialized{"\x05a:::b", "\x04c::d", "\x04a::b", "\x00"}, ""},
		{"KeyOnlyText", nil, "a\tb\n", serialized{"\x03a\tb", ""}, ""},
		{"RawBytes", nil, "\x00\x00\x00\x01\n\x00\x00\x00\x00\n", serialized{"\x00\x00\x00\x01\n", "\x00\x00\x00\x00"}, ""},
		{"RawBytes", nil, "\x00\x00\x00\x00\xff\xff\xff\xff", nil, "length -1"},
		{"RawBytes", nil, "plain text\n", nil, "within a rawbytes record"},
		{"TypedBytes", nil, "\x02\x01\x09\x01a", serialized{"\x00\x00\x00\x02\x02\x01", "\x00\x00\x00\x04\x09\x01a\xff"}, ""},
		{"TypedBytes", nil, "\xffrest", nil, ""},
		{"TypedBytes", nil, "\x02\x01", nil, "within a typedbytes record"},
		{"TypedBytes", nil, "\x20text", nil, "32 is not the type code"},
	} {
		got, err := parseAll(t, c.reader, c.job, strings.NewReader(c.output))
		if !slices.Equal(got, c.want) || (err == nil) != (c.err == "") || !strings.Contains(fmt.Sprint(err), c.err) {
			t.Errorf("%s %q gives %q, %v; want %q, %s", c.reader, c.output, got, err, c.want, c.err)
		}
	}
}

func FuzzOutput(f *testing.F) {
	f.Add([]byte("a\tb\r\nc\r\rd\n\r"))
	f.Add([]byte("\x00\x00\x00\x01a\x00\x00\x00\x00\x09\x01a"))
	lineEnd := regexp.MustCompile("\r\n|\r|\n")
	f.Fuzz(func(t *testing.T, output []byte) {
		for _, reader := range []string{"Text", "KeyOnlyText", "RawBytes", "TypedBytes"} {
			whole, wholeErr := parseAll(t, reader, nil, bytes.NewReader(output))
			pieces, piecesErr := parseAll(t, reader, nil, iotest.OneByteReader(bytes.NewReader(output)))
			if !slices.Equal(whole, pieces) || (wholeErr == nil) != (piecesErr == nil) {
				t.Errorf("%s: %q, %v at once, but %q, %v byte by byte", reader, whole, wholeErr, pieces, piecesErr)
			}
			if reader != "KeyOnlyText" {
				continue
			}
			var want serialized
			lines := lineEnd.Split(string(output), -1)
			for i, line := range lines {
				if line != "" || i < len(lines)-1 {
					want = append(want, string(writable.AppendText(nil, line)), "")
				}
			}
			if !slices.Equal(whole, want) {
				t.Errorf("the lines are %q, want %q", whole, want)
			}
		}
	})
}

func TestInputFormats(t *testing.T) {
	for _, c := range []struct {
		writer   string
		typ      writable.Type
		in, want string
	}{
		{"Text", writable.Text, "\x01\xff", "\xff\t\xff\n"},
		{"Text", writable.Bytes, "\x00\x00\x00\x01a", "a\ta\n"},
		{"Text", writable.Null, "", "(null)\t(null)\n"},
		{"Text", writable.Float, "\x3f\xc0\x00\x00", "1.5\t1.5\n"},
		{"KeyOnlyText", writable.VarInt, "\xff", "-1\n"},
		{"RawBytes", writable.Text, "\x01a", strings.Repeat("\x00\x00\x00\x02\x01a", 2)},
		{"RawBytes", writable.Bytes, "\x00\x00\x00\x01a", strings.Repeat("\x00\x00\x00\x01a", 2)},
		{"TypedBytes", writable.Text, "\x01\xff", strings.Repeat("\x07\x00\x00\x00\x03\uFFFD", 2)},
		{"TypedBytes", writable.VarInt, "\x05", strings.Repeat("\x03\x00\x00\x00\x05", 2)},
		{"TypedBytes", writable.Null, "", strings.Repeat("\x32\x00\x00\x00\x25\x00\x00\x00\x21"+writable.Null.Class, 2)},
	} {
		job := conf.New(settings{"stream.reduce.input.writer.class": ioPrefix + c.writer + "InputWriter"})
		f, err := inputFormat(job, reducer, ipo.Schema{Key: c.typ.Class, Value: c.typ.Class})
		if err != nil {
			t.Fatal(err)
		}
		if diff := cmp.Diff(c.want, string(f.append(nil, []byte(c.in), []byte(c.in)))); diff != "" {
			t.Errorf("%s of %s: %s", c.writer, c.typ.Class, diff)
		}
		if field := []byte(c.in); f.keyView != nil && !bytes.Equal(f.keyView(field), f.key(nil, field)) {
			t.Errorf("%s of %s: a long key would be sent as %q", c.writer, c.typ.Class, f.keyView(field))
		}
	}
	if _, err := inputFormat(conf.New(nil), reducer, ipo.Schema{Key: "com.example.Key", Value: writable.Text.Class}); err == nil {
		t.Error("a class of the user's is taken for text")
	}
}
