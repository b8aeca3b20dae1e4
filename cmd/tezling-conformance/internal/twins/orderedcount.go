package twins

import (
	"context"

	"github.com/tezling/tezling/child/ipo"
	"github.com/tezling/tezling/internal/base/writable"
	"github.com/tezling/tezling/internal/twins/mapred"
)

// sumAndSwap is the IntSumReducer of TestOrderedWordCount.
func sumAndSwap(*mapred.Task, ipo.Schema) (mapred.Reduce, error) {
	sums := ipo.Schema{Key: writable.Int.Class, Value: writable.Text.Class}
	return mapred.Reduce{Writes: sums, Run: func(_ context.Context, in ipo.GroupReader, out ipo.Writer) error {
		for word, ok := in.NextKey(); ok; word, ok = in.NextKey() {
			var sum int32
			for count, ok := in.NextValue(); ok; count, ok = in.NextValue() {
				sum += intOf(count)
			}
			if err := out.Write(writable.AppendInt32(nil, sum), word); err != nil {
				return err
			}
		}
		return nil
	}}, nil
}

// swapBack is MyOrderByNoOpReducer.
func swapBack(_ *mapred.Task, in ipo.Schema) (mapred.Reduce, error) {
	words := ipo.Schema{Key: in.Value, Value: in.Key}
	return mapred.Reduce{Writes: words, Run: func(_ context.Context, in ipo.GroupReader, out ipo.Writer) error {
		for sum, ok := in.NextKey(); ok; sum, ok = in.NextKey() {
			for word, ok := in.NextValue(); ok; word, ok = in.NextValue() {
				if err := out.Write(word, sum); err != nil {
					return err
				}
			}
		}
		return nil
	}}, nil
}
