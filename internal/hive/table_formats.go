package hive

import (
	"context"
	"sync"

	"github.com/tezling/tezling/child/ipo"
	"github.com/tezling/tezling/internal/columnar"
	"github.com/tezling/tezling/internal/fs/vfs"
	"github.com/tezling/tezling/internal/mrio/formats"
	"github.com/tezling/tezling/internal/wire/pb/hivepb"
)

// fileFormat is one way to read the files of a table.
type fileFormat interface {
	// inspect returns an *ipo.Unsupported if only Java can read a file. It may run for several at once.
	inspect(ctx context.Context, r formats.Range) error
	scan(ctx context.Context, r formats.Range, file vfs.Reader) (columnar.Scanner, error)
}

func (t *tableReader) fileFormat(exported *hivepb.Format, r formats.Range) (fileFormat, error) {
	detail, _ := r.Detail.(splitDetail)
	isText := exported.GetText() != nil || exported.GetCsv() != nil || exported.GetJson() != nil
	hasLines := detail.format == "org.apache.hadoop.mapred.TextInputFormat"
	switch {
	case len(t.offsetAt) > 0 && !hasLines:
	case t.snapshot == nil && len(detail.events.deletions) > 0:
	case exported.GetOrc() != nil && detail.format == ql+"io.orc.OrcInputFormat":
		if t.snapshot != nil {
			return eventFormat{orcFormat{t, exported.GetOrc()}, detail.events}, nil
		}
		return orcFormat{t, exported.GetOrc()}, nil
	case t.snapshot != nil:
	case exported.GetParquet() != nil && detail.format == ql+"io.parquet.MapredParquetInputFormat":
		return parquetFormat{t, exported.GetParquet(), exported.GetByRows()}, nil
	case isText && hasLines:
		return newTextFormat(t, exported, t.lines)
	case isText && detail.format == "org.apache.hadoop.mapred.SequenceFileInputFormat":
		return newTextFormat(t, exported, t.sequences)
	}
	return nil, ipo.Unsupportedf(ipo.ReasonInputFormat, "the input format %s has no Go twin for this partition", detail.format)
}

// maxFooters is how many footers a task keeps from its inspection for its run.
const maxFooters = 64

// footers spares a task the second reading of its files' ends. It is safe for concurrent use.
type footers struct {
	mu     sync.Mutex
	byPath map[vfs.Path]any
}

// footerOf returns a file's footer, and reads it unless it was kept. File may be nil.
func footerOf[F any](ctx context.Context, kept *footers, r formats.Range, file vfs.Reader, read func(vfs.Reader) (F, error)) (footer F, err error) {
	kept.mu.Lock()
	footer, ok := kept.byPath[r.Path].(F)
	kept.mu.Unlock()
	if ok {
		return footer, nil
	}
	if file == nil {
		file, err = r.FS.Open(ctx, r.Path, 0, 0)
		if err != nil {
			return footer, err
		}
		defer func() { _ = file.Close() }()
	}
	footer, err = read(file)
	kept.mu.Lock()
	defer kept.mu.Unlock()
	if err == nil && len(kept.byPath) < maxFooters {
		kept.byPath[r.Path] = footer
	}
	return footer, err
}
