package shuffle

import (
	"math"
	"unicode/utf8"

	"github.com/tezling/tezling/child/ipo"
	"github.com/tezling/tezling/internal/base/writable"
	"github.com/tezling/tezling/internal/shuffle/keyfield"
)

// KeyFields is the twin of KeyFieldBasedPartitioner, which hashes some fields of
// a key's text.
var KeyFields Partitioner = func(p Partitioning) (PartitionRule, error) {
	appendText := p.Key.AppendText
	if appendText == nil || p.Key.Class == writable.Null.Class { // whose text is not what a file shows
		return PartitionRule{}, ipo.Unsupportedf(ipo.ReasonPartitioner, "keys of %s have no text form in Go to take fields from", p.Key.Class)
	}
	hash, err := keyfield.Hasher(p.Conf)
	if err != nil {
		return PartitionRule{}, err
	}
	var text, decoded []byte
	return PartitionRule{ByKey: true, Of: func(key, _ []byte) int {
		text = appendText(text[:0], key)
		if !utf8.Valid(text) {
			text, decoded = writable.AppendDecoded(decoded[:0], text), text
		}
		return int(uint32(hash(text)&math.MaxInt32) % uint32(p.Partitions))
	}}, nil
}
