package twins

import (
	"context"
	"fmt"
	"math/rand/v2"

	"github.com/tezling/tezling/child/ipo"
	"github.com/tezling/tezling/internal/base/conf"
	"github.com/tezling/tezling/internal/base/writable"
	"github.com/tezling/tezling/internal/twins/mapred"
)

var textPairs = ipo.Schema{Key: writable.Text.Class, Value: writable.Text.Class}

// splitName is the RandomInputFormat of RandomTextWriterJob.
func splitName(_ *conf.Conf, task int) (*madeRecords, error) {
	name := writable.AppendText(nil, fmt.Sprint("dummy-split-", task))
	return &madeRecords{schema: textPairs, pairs: [][2][]byte{{name, writable.AppendText(nil, "")}}}, nil
}

// writeRandomText is RandomTextMapper. Its words are random letters, where Java
// draws from a list.
func writeRandomText(t *mapred.Task, _ ipo.Schema) (mapred.Map, error) {
	const keys, counters = "mapreduce.randomtextwriter.", "org.apache.hadoop.RandomTextWriterJob$Counters"
	left := t.Conf.Int64(keys+"bytespermap", 1<<30)
	sentence := func(side string, least, most int) (text []byte) {
		least, most = t.Conf.Int(keys+"minwords"+side, least), t.Conf.Int(keys+"maxwords"+side, most)
		for range least + rand.IntN(max(most-least, 1)) {
			for range 2 + rand.IntN(16) {
				text = append(text, byte('a'+rand.IntN(26)))
			}
			text = append(text, ' ')
		}
		return text
	}
	return mapred.Map{Writes: textPairs, Run: func(_ context.Context, in ipo.Reader, out ipo.Writer) error {
		for _, _, ok := in.Next(); ok && left > 0; {
			key, value := sentence("key", 5, 10), sentence("value", 10, 100)
			if err := out.Write(writable.AppendText(nil, key), writable.AppendText(nil, value)); err != nil {
				return err
			}
			size := int64(len(key) + len(value))
			left -= size
			t.Counters.Get(counters, "BYTES_WRITTEN").Add(size)
			t.Counters.Get(counters, "RECORDS_WRITTEN").Add(1)
		}
		return nil
	}}, nil
}
