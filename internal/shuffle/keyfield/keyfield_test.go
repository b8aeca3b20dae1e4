package keyfield

import (
	"cmp"
	"errors"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/tezling/tezling/child/ipo"
	"github.com/tezling/tezling/internal/base/conf"
	"github.com/tezling/tezling/internal/base/writable"
	"github.com/tezling/tezling/internal/testkit/minicluster"
	"github.com/tezling/tezling/internal/testkit/shuffletest"
)

const optionsKey = "mapreduce.partition.keycomparator.options"

func TestComparatorAgreesWithJava(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 8))
	var questions, answers []string
	for range 1500 {
		settings := map[string]string{optionsKey: shuffletest.FieldOptions(rng), separatorKey: shuffletest.FieldSeparator(rng)}
		keys := make([][]byte, 30)
		for i := range keys {
			keys[i] = shuffletest.FieldKey(rng, settings[separatorKey])
		}
		answer := "error"
		if order, err := configure(conf.New(settings).Lookup); err == nil {
			asJava := order.Coarse
			if asJava == nil {
				asJava = order.Compare
			}
			var signs []int
			for _, a := range keys {
				for _, b := range keys {
					checkRanks(t, settings, order, a, b)
					signs = append(signs, cmp.Compare(asJava(a, b), 0))
				}
			}
			answer = shuffletest.KeysAnswer(signs)
		}
		class := []string{"mapred.lib", "mapreduce.lib.partition"}[rng.IntN(2)]
		questions = append(questions, shuffletest.KeysQuestion("org.apache.hadoop."+class+".KeyFieldBasedComparator", settings, nil, keys))
		answers = append(answers, answer)
	}
	java := strings.Split(string(minicluster.Java(t, []byte(strings.Join(questions, "")), shuffletest.KeysOracle)), "\n")
	for i, answer := range answers {
		if java[i] != answer {
			t.Fatalf("%sGo:   %s\nJava: %s", questions[i], answer, java[i])
		}
	}
}

// checkRanks holds an order to what the sorter relies on.
func checkRanks(t *testing.T, settings map[string]string, order writable.Order, a, b []byte) {
	want := cmp.Compare(order.Compare(a, b), 0)
	fail := func(what string) { t.Fatalf("under %q, %q and %q: %s", settings, a, b, what) }
	if (want == 0) != (string(a) == string(b)) || want != cmp.Compare(0, order.Compare(b, a)) {
		fail("the order is not strict")
	}
	if order.Rank == nil {
		return
	}
	if java := cmp.Compare(order.Coarse(a, b), 0); java != 0 && java == cmp.Compare(0, order.Coarse(b, a)) && java != want {
		fail("the order contradicts Java's")
	}
	for level := 0; ; level++ {
		x, okA := order.Rank(a, level)
		y, okB := order.Rank(b, level)
		if !okA || !okB {
			return
		}
		if x != y {
			if cmp.Compare(x, y) != want {
				fail(fmt.Sprint("the ranks contradict the order at level ", level))
			}
			return
		}
	}
}

func TestOddOptions(t *testing.T) {
	for options, handedOver := range map[string]bool{
		"-k2.0": true, "-k-1": true, "-k1,1.2147483647": true, "-k٢": true,
		"-k2,2b": false, "-k,2": false, "-k -n": false,
	} {
		_, err := configure(conf.New(map[string]string{optionsKey: options}).Lookup)
		if err == nil || errors.As(err, new(*ipo.Unsupported)) != handedOver || !strings.Contains(err.Error(), optionsKey) {
			t.Errorf("%s: %v", options, err)
		}
	}
}

func FuzzOptions(f *testing.F) {
	f.Add("-k2,2nr -k 1.2,1.4", "\t", "abc\t-1.5", "abd\t-1.50")
	f.Add("-nr -k3,1", "::", "1::2:::3", "0.")
	f.Fuzz(func(t *testing.T, options, separator, a, b string) {
		settings := map[string]string{optionsKey: options, separatorKey: separator}
		if order, err := configure(conf.New(settings).Lookup); err == nil {
			checkRanks(t, settings, order, shuffletest.Text(a), shuffletest.Text(b))
		}
	})
}
