package aggregate

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/tezling/tezling/child/ipo"
	"github.com/tezling/tezling/internal/base/conf"
	"github.com/tezling/tezling/internal/base/writable"
	"github.com/tezling/tezling/internal/testkit/minicluster"
	"github.com/tezling/tezling/internal/twins/mapred"
)

// group is a key and then its values.
type group []string

func (*group) Schema() ipo.Schema        { return texts }
func (*group) Err() error                { return nil }
func (g *group) NextKey() ([]byte, bool) { return g.NextValue() }
func (g *group) NextValue() (b []byte, ok bool) {
	if ok = len(*g) > 0; ok {
		b, *g = writable.AppendText(nil, (*g)[0]), (*g)[1:]
	}
	return b, ok
}

type hexWriter struct{ strings.Builder }

func (w *hexWriter) Write(key, value []byte) error {
	_, err := fmt.Fprintf(&w.Builder, "%x=%x ", writable.TextContent(key), writable.TextContent(value))
	return err
}

func TestAgreesWithJava(t *testing.T) {
	longs := []string{"0", "1", "-7", "+12", "007", "9223372036854775807", "-9223372036854775808", "٤٢", "１"}
	doubles := []string{"0.1", "1e23", "2e-3", " 1.5\r", "-0.0", "3f", "4D", ".5", "5.", "0x1.8p1", "1e400", "NaN", "-Infinity", "1e7", "123456789"}
	words := []string{"", "a", "b", "a\t3", "b\t-1", "a\tb\t2", "é", "\uFFFD", "\xff", "\xe2\x82", "\uE000", "😀"}
	odd := []string{"9223372036854775808", "-9223372036854775809", "92233720368547758070", "-", "+", "1_0", " 1", "inf", "nan", "0x10", "1e", "f", "1,5", "a\t", "𝟙"}
	pools := map[string][]string{
		"LongValueSum": longs, "longvaluemax": longs, "LongValueMin": longs, "DoubleValueSum": doubles,
		"StringValueMax": words, "StringValueMin": words, "UniqValueCount": words, "ValueHistogram": words,
	}
	groups := []group{{"no colon", "1"}, {"Unknown:x", "1"}, {"LongValueSum:", "1"}, {"LongValueSum:\xff:b", "1"}}
	for kind, pool := range pools {
		for _, values := range [][]string{longs, doubles, words, odd} {
			for _, value := range values {
				groups = append(groups, group{kind + ":one", value})
			}
		}
		random := rand.New(rand.NewPCG(1, 2))
		for range 200 {
			g := group{kind + ":many"}
			for range 1 + random.IntN(12) {
				g = append(g, pool[random.IntN(len(pool))])
			}
			groups = append(groups, g)
		}
	}
	var input []byte
	for _, g := range groups {
		for _, text := range g {
			input = fmt.Appendf(input, "%x,", text)
		}
		input[len(input)-1] = '\n'
	}
	want := strings.Split(string(minicluster.Java(t, input, "tezling.streaming.Aggregate", "4")), "\n")

	task := &mapred.Task{Conf: conf.New(map[string]string{"aggregate.max.num.unique.values": "4"})}
	for role, construct := range []func(*mapred.Task, ipo.Schema) (mapred.Reduce, error){Combiner, Reducer} {
		step, err := construct(task, texts)
		if err != nil {
			t.Fatal(err)
		}
		for i, g := range groups {
			var got hexWriter
			if step.Run(t.Context(), &g, &got) != nil {
				got.WriteString("error")
			}
			if want := want[role*len(groups)+i]; got.String() != want {
				t.Errorf("role %d, %q: got %s, want %s", role, groups[i], got.String(), want)
			}
		}
	}
}
