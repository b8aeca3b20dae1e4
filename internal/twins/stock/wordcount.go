package stock

import (
	"context"
	"encoding/binary"

	"github.com/tezling/tezling/child/ipo"
	"github.com/tezling/tezling/internal/base/writable"
)

var (
	textLines  = ipo.Schema{Value: writable.Text.Class}
	wordCounts = ipo.Schema{Key: writable.Text.Class, Value: writable.Int.Class}
)

// tokenizeWords is the TokenProcessor of WordCount and of CartesianProduct.
func tokenizeWords(input, output string) ipo.ProcessorFunc {
	return func(_ context.Context, edges *ipo.Edges) error {
		w := wire(edges, 1, 1)
		lines, out := w.pairs(input, textLines), w.writer(output, wordCounts)
		if w.err != nil {
			return w.err
		}
		return writeWords(lines, out, writable.AppendInt32(nil, 1))
	}
}

// writeWords writes each word of each line with the same value.
func writeWords(lines ipo.Reader, out ipo.Writer, one []byte) error {
	var words tokenizer
	for {
		_, line, ok := lines.Next()
		if !ok {
			return lines.Err()
		}
		if err := words.write(writable.TextContent(line), out, one); err != nil {
			return err
		}
	}
}

// sumWords is WordCount's SumProcessor.
func sumWords(_ context.Context, edges *ipo.Edges) error {
	w := wire(edges, 1, 1)
	out, words := w.writer("Output", wordCounts), w.groups("Tokenizer", wordCounts)
	if w.err != nil {
		return w.err
	}
	return sumEach(words, out.Write)
}

// sumWordsToSort is OrderedWordCount's SumProcessor.
func sumWordsToSort(_ context.Context, edges *ipo.Edges) error {
	w := wire(edges, 1, 1)
	out, words := w.writer("Sorter", swapped(wordCounts)), w.groups("Tokenizer", wordCounts)
	if w.err != nil {
		return w.err
	}
	return sumEach(words, func(word, sum []byte) error { return out.Write(sum, word) })
}

// sumEach emits each key with the sum of its IntWritable values, which wraps
// around as Java's does.
func sumEach(groups ipo.GroupReader, emit func(key, sum []byte) error) error {
	serialized := make([]byte, 4)
	for key, ok := groups.NextKey(); ok; key, ok = groups.NextKey() {
		var sum uint32
		for value, ok := groups.NextValue(); ok; value, ok = groups.NextValue() {
			sum += binary.BigEndian.Uint32(value)
		}
		binary.BigEndian.PutUint32(serialized, sum)
		if err := emit(key, serialized); err != nil {
			return err
		}
	}
	return groups.Err()
}

// writeSortedWords is OrderedWordCount's NoOpSorter.
func writeSortedWords(_ context.Context, edges *ipo.Edges) error {
	w := wire(edges, 1, 1)
	sums := w.groups("Summation", ipo.Schema{})
	if w.err != nil {
		return w.err
	}
	out := w.writer("Output", swapped(sums.Schema()))
	if w.err != nil {
		return w.err
	}
	for sum, ok := sums.NextKey(); ok; sum, ok = sums.NextKey() {
		for word, ok := sums.NextValue(); ok; word, ok = sums.NextValue() {
			if err := out.Write(word, sum); err != nil {
				return err
			}
		}
	}
	return sums.Err()
}

func swapped(s ipo.Schema) ipo.Schema { return ipo.Schema{Key: s.Value, Value: s.Key} }
