package writable_test

import (
	"bytes"
	"cmp"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/tezling/tezling/internal/base/writable"
	"github.com/tezling/tezling/internal/testkit/minicluster"
	"github.com/tezling/tezling/internal/testkit/shuffletest"
)

// awkward returns bytes that make NaNs, extremes, ties and broken UTF-8 likely.
func awkward(r *rand.Rand, n int) []byte {
	const picks = "\x00\x00\x01a\x7f\x80\x8f\x90\x9f\xa0\xbf\xc0\xc2\xe0\xe2\xed\xf0\xf1\xf4\xf5\xf8\xff\xff"
	b := make([]byte, n)
	for i := range b {
		b[i] = picks[r.IntN(len(picks))]
	}
	return b
}

func sample(r *rand.Rand, t writable.Type) []byte {
	switch name := strings.TrimPrefix(t.Class, "org.apache.hadoop.io."); name {
	case "Text":
		return writable.AppendText(nil, awkward(r, r.IntN([]int{6, 12, 300}[r.IntN(3)])))
	case "BytesWritable", writable.TypedBytes.Class:
		return writable.AppendBytes(nil, awkward(r, r.IntN(12)))
	case "BooleanWritable":
		return writable.AppendBool(nil, r.IntN(2) == 0)
	case "VIntWritable":
		return writable.AppendVInt(nil, int64(int32(r.Uint32())>>r.IntN(32)))
	case "VLongWritable":
		return writable.AppendVInt(nil, int64(r.Uint64())>>r.IntN(64))
	default:
		return awkward(r, map[string]int{"ByteWritable": 1, "ShortWritable": 2, "IntWritable": 4, "FloatWritable": 4, "LongWritable": 8, "DoubleWritable": 8}[name])
	}
}

func TestTypesAgreeWithJava(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	var questions bytes.Buffer
	var answers []string
	for _, typ := range writable.Types {
		for range 3000 {
			a, b := sample(r, typ), sample(r, typ)
			order := typ.Order.Compare(a, b)
			if by := cmp.Compare(typ.Order.Prefix(a), typ.Order.Prefix(b)); by != order && (by != 0 || typ.Order.Exact) {
				t.Fatalf("%s: the prefixes of %x and %x contradict their order", typ.Class, a, b)
			}
			answer := fmt.Sprintf("%d,%d,", typ.Hash(a), order)
			if typ.AppendText != nil && len(a) > 0 {
				answer += fmt.Sprintf("%x\n", writable.AppendDecoded(nil, typ.AppendText(nil, a)))
			}
			fmt.Fprintf(&questions, "%s,%x,%x\n", typ.Class, a, b)
			answers = append(answers, answer)
		}
	}
	asked := strings.Split(questions.String(), "\n")
	java := strings.SplitAfter(string(minicluster.Java(t, questions.Bytes(), "tezling.writable.Describe")), "\n")
	for i, answer := range answers {
		if !strings.HasPrefix(java[i], answer) {
			t.Fatalf("%s: Go says %q, Java %q", asked[i], answer, java[i])
		}
	}
}

func TestComparatorsAgreeWithJava(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 3))
	var classes, questions, answers []string
	comparators := writable.Comparators()
	for _, class := range slices.Sorted(maps.Keys(comparators)) {
		order := comparators[class]
		keys := make([][]byte, 20)
		for i := range keys {
			keys[i] = sample(r, writable.Type{Class: order.Key})
		}
		var signs []int
		for _, a := range keys {
			for _, b := range keys {
				sign := order.Compare(a, b)
				if by := cmp.Compare(order.Prefix(a), order.Prefix(b)); by != sign && (by != 0 || order.Exact) {
					t.Fatalf("%s: the prefixes of %x and %x contradict their order", class, a, b)
				}
				signs = append(signs, sign)
			}
		}
		classes = append(classes, class)
		questions = append(questions, shuffletest.KeysQuestion(class, nil, nil, keys))
		answers = append(answers, shuffletest.KeysAnswer(signs))
	}
	java := strings.Split(string(minicluster.Java(t, []byte(strings.Join(questions, "")), shuffletest.KeysOracle)), "\n")
	for i, answer := range answers {
		if java[i] != answer {
			t.Errorf("%s: Go says %s, Java %s", classes[i], answer, java[i])
		}
	}
}
