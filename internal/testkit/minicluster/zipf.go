package minicluster

import (
	"bytes"
	"io"
	"math/bits"
	"math/rand/v2"
	"sync"
)

// The text's shape: word frequencies follow Zipf's law, as in natural language.
const (
	zipfVocabulary = 1 << 20
	zipfExponent   = 1.1
	zipfOffset     = 2.7
	zipfLineWords  = 12
)

// vocabulary lists random words by rank. Rarer words are longer, from 1 to 13
// letters. Two ranks may draw the same word.
var vocabulary = sync.OnceValue(func() []string {
	random := rand.New(rand.NewPCG(0, 0))
	words := make([]string, zipfVocabulary)
	for rank := range words {
		word := make([]byte, 1+bits.Len(uint(rank))*2/5+random.IntN(5))
		for i := range word {
			word[i] = 'a' + byte(random.IntN(26))
		}
		words[rank] = string(word)
	}
	return words
})

// ZipfText returns size bytes of lines of Zipf-distributed words. Equal seeds
// give equal text.
func ZipfText(seed uint64, size int64) io.Reader {
	ranks := rand.NewZipf(rand.New(rand.NewPCG(seed, 1)), zipfExponent, zipfOffset, zipfVocabulary-1)
	return io.LimitReader(&zipfReader{ranks: ranks}, size)
}

type zipfReader struct {
	ranks *rand.Zipf
	lines bytes.Buffer
}

func (z *zipfReader) Read(p []byte) (int, error) {
	words := vocabulary()
	for z.lines.Len() < len(p) {
		for range zipfLineWords - 1 {
			z.lines.WriteString(words[z.ranks.Uint64()])
			z.lines.WriteByte(' ')
		}
		z.lines.WriteString(words[z.ranks.Uint64()])
		z.lines.WriteByte('\n')
	}
	return z.lines.Read(p)
}
