package exec

import "github.com/tezling/tezling/internal/columnar"

type parts struct {
	Source
	size  int
	batch columnar.Batch
	rest  []columnar.Row
}

// InParts returns a source whose batches have at most so many rows, or the source itself if that is not positive.
func InParts(source Source, size int) Source {
	if size <= 0 {
		return source
	}
	return &parts{Source: source, size: size}
}

func (p *parts) Next() (*columnar.Batch, error) {
	if len(p.rest) == 0 {
		whole, err := p.Source.Next()
		if whole == nil || err != nil {
			return nil, err
		}
		fillAll(whole)
		p.batch, p.rest = *whole, whole.Rows
	}
	n := min(p.size, len(p.rest))
	p.batch.Rows, p.rest = p.rest[:n], p.rest[n:]
	return &p.batch, nil
}
