package twins

import (
	"context"
	"fmt"
	"math/rand/v2"

	"github.com/tezling/tezling/child/ipo"
	"github.com/tezling/tezling/internal/base/writable"
)

const pairsPerMapper = 5000

// writeRandomPairs is DataGenerator. Its 10 MB overflow the test's sort buffer.
func writeRandomPairs(_ context.Context, edges *ipo.Edges) error {
	out, err := openOutput(edges, "reducer", writable.Text, writable.Text)
	for i := 0; i < pairsPerMapper && err == nil; i++ {
		err = out.Write(randomText(), randomText())
	}
	return err
}

func randomText() []byte {
	const alphabet = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz"
	var text [1000]byte
	for i := range text {
		text[i] = alphabet[rand.IntN(len(alphabet))]
	}
	return writable.AppendText(nil, text[:])
}

// checkRecordCount is SimpleReduceProcessor.
func checkRecordCount(_ context.Context, edges *ipo.Edges) error {
	records := 0
	for _, source := range edges.Inputs {
		in, err := source.Groups()
		if err != nil {
			return err
		}
		for _, ok := in.NextKey(); ok; _, ok = in.NextKey() {
			for _, ok := in.NextValue(); ok; _, ok = in.NextValue() {
				records++
			}
		}
		if err := in.Err(); err != nil {
			return err
		}
	}
	if records != 2*pairsPerMapper {
		return fmt.Errorf("%d records arrived, of %d", records, 2*pairsPerMapper)
	}
	return nil
}
