package formats

import (
	"cmp"
	"io"

	"github.com/tezling/tezling/child/ipo"
	"github.com/tezling/tezling/internal/base/codec"
	"github.com/tezling/tezling/internal/base/memory"
	"github.com/tezling/tezling/internal/base/writable"
)

// flushSize is how much text is gathered for one write to the file or its codec.
const flushSize = 64 << 10

// TextOutput is the twin of TextOutputFormat.
func TextOutput(job Job) (Layout, error) {
	layout := textLayout{
		account:   job.Account,
		catalog:   job.Catalog,
		separator: job.Conf.Get("mapreduce.output.textoutputformat.separator", "\t"),
	}
	if !job.Conf.Bool(compressKey, false) {
		return layout, nil
	}
	var err error
	layout.codec, err = job.Codec(job.Conf.Get(compressKey+".codec", "org.apache.hadoop.io.compress.GzipCodec"))
	return layout, err
}

type textLayout struct {
	account   *memory.Account
	catalog   *ipo.Catalog
	separator string
	codec     *codec.Codec // nil for plain text
}

func (l textLayout) Extension() string {
	if l.codec == nil {
		return ""
	}
	return l.codec.Extension
}

func (l textLayout) Check(schema ipo.Schema) error {
	_, keyErr := l.column(schema.Key)
	_, valueErr := l.column(schema.Value)
	return cmp.Or(keyErr, valueErr)
}

func (l textLayout) NewWriter(file io.Writer, schema ipo.Schema) (Writer, error) {
	w := &textWriter{out: file}
	var err error
	if w.key, err = l.column(schema.Key); err != nil {
		return nil, err
	}
	if w.value, err = l.column(schema.Value); err != nil {
		return nil, err
	}
	if w.key.print != nil && w.value.print != nil {
		w.separator = l.separator
	}
	if l.codec != nil {
		w.encoder = l.codec.In(l.account).NewWriter(file)
		w.out = w.encoder
	}
	return w, nil
}

// column prints the keys or the values. The zero value prints nothing.
type column struct {
	print  func(dst, b []byte) []byte
	isText bool
}

func (l textLayout) column(class string) (column, error) {
	if class == "" || class == writable.Null.Class {
		return column{}, nil
	}
	typ, err := ipo.Find[writable.Type](l.catalog, class)
	if err == nil && typ.AppendText == nil {
		err = ipo.Unsupportedf(ipo.ReasonRecordType, "only Java can print a %s as text", class)
	}
	return column{print: typ.AppendText, isText: class == writable.Text.Class}, err
}

type textWriter struct {
	key, value column
	separator  string

	out     io.Writer
	encoder io.WriteCloser // out, if the text is compressed
	pending []byte
	err     error
}

func (w *textWriter) Write(key, value []byte) error {
	if w.key.print == nil && w.value.print == nil {
		return w.err
	}
	w.put(&w.key, key)
	if len(w.separator) == 1 {
		w.pending = append(w.pending, w.separator[0])
	} else {
		w.pending = append(w.pending, w.separator...)
	}
	w.put(&w.value, value)
	w.pending = append(w.pending, '\n')
	if len(w.pending) >= flushSize {
		w.flush()
	}
	return w.err
}

func (w *textWriter) put(c *column, b []byte) {
	switch {
	case c.isText && len(b) < flushSize:
		w.pending = append(w.pending, writable.TextContent(b)...)
	case c.isText:
		w.flush()
		w.write(writable.TextContent(b))
	case c.print != nil:
		w.pending = c.print(w.pending, b)
	}
}

func (w *textWriter) flush() {
	w.write(w.pending)
	w.pending = w.pending[:0]
}

func (w *textWriter) write(b []byte) {
	if w.err == nil && len(b) > 0 {
		_, w.err = w.out.Write(b)
	}
}

func (w *textWriter) Close() error {
	w.flush()
	if w.encoder != nil {
		if err := w.encoder.Close(); w.err == nil {
			w.err = err
		}
	}
	return w.err
}
