package mrio

import (
	"testing"

	"github.com/tezling/tezling/child/ipo"
	"github.com/tezling/tezling/internal/base/conf"
	"github.com/tezling/tezling/internal/mrio/splits"
)

// wantHandOver checks that a directory is refused as an output of either kind,
// and the file in it as an input, before anything is written or read.
func wantHandOver(t *testing.T, f Files, dir, reason string) {
	t.Helper()
	event := groupEvent(oldNames.defaultInput, splits.Range{Path: dir + "/file"})
	wantCause(t, inspectInput(f, textPart(t, inputPayload(true, nil)), event), true, dir, reason)
	for _, construct := range []ipo.NewOutput{f.Output, f.MultiOutput} {
		p := textPart(t, conf.EncodePayload(map[string]string{"mapreduce.output.fileoutputformat.outputdir": dir + "/new"}))
		out, err := construct(p.Context)
		if err == nil {
			err = out.(ipo.Inspector).Inspect(p.Ctx, ipo.Preview{})
		}
		wantCause(t, err, true, dir, reason)
	}
}

func TestOtherSchemesHandOver(t *testing.T) {
	for _, dir := range []string{"gs://bucket/dir", "webhdfs://nn:9870/dir", "ofs://ozone/dir"} {
		wantHandOver(t, newFiles("me"), dir, "has no Go twin")
	}
}
