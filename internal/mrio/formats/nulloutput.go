package formats

import (
	"io"

	"github.com/tezling/tezling/child/ipo"
)

// NullOutput is the twin of NullOutputFormat.
func NullOutput(Job) (Layout, error) { return Discard, nil }

// Discard is the layout that drops its records, and must be given no file.
var Discard Layout = discard{}

type discard struct{}

func (discard) Extension() string       { return "" }
func (discard) Check(ipo.Schema) error  { return nil }
func (discard) Write(_, _ []byte) error { return nil }
func (discard) Close() error            { return nil }

func (discard) NewWriter(io.Writer, ipo.Schema) (Writer, error) {
	return discard{}, nil
}

// Uncommitted is [Discard] for a format whose twin has found that its committer does nothing.
var Uncommitted Layout = uncommitted{Discard}

type uncommitted struct{ Layout }
