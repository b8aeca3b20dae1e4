package shuffle

import (
	"bytes"
	"errors"
	"strings"
	"testing"

	"github.com/tezling/tezling/child/ipo"
)

// listedGroups has a group for each word: its first letter, with the others as
// values. The word "!" is an error.
type listedGroups struct {
	words  []string
	values string
	err    error
}

var errListed = errors.New("cut short")

func (*listedGroups) Schema() ipo.Schema          { return ipo.Schema{Key: "k", Value: "v"} }
func (*listedGroups) compareKeys(a, b []byte) int { return bytes.Compare(a, b) }
func (l *listedGroups) Err() error                { return l.err }

func (l *listedGroups) NextKey() ([]byte, bool) {
	if len(l.words) > 0 && l.words[0] == "!" {
		l.err = errListed
	}
	if len(l.words) == 0 || l.err != nil {
		return nil, false
	}
	word := l.words[0]
	l.words, l.values = l.words[1:], word[1:]
	return []byte(word[:1]), true
}

func (l *listedGroups) NextValue() ([]byte, bool) {
	if l.values == "" {
		return nil, false
	}
	value := l.values[:1]
	l.values = l.values[1:]
	return []byte(value), true
}

type listedPairs struct{ *listedGroups }

func (l listedPairs) Next() (key, value []byte, ok bool) {
	key, ok = l.NextKey()
	return key, []byte(l.values), ok
}

func TestMergedInputs(t *testing.T) {
	for _, c := range []struct {
		name          string
		twin          ipo.MergedInput
		members, want string
		err           error
	}{
		{"pairs", ConcatenatedPairs, "|b1 a2||a3", "b1 a2 a3", nil},
		{"pairs", ConcatenatedPairs, "b1 !|a3", "b1", errListed},
		{"groups", ConcatenatedGroups, "a12 s9 b3||a4", "a12 s b3 a4", nil},
		{"groups", ConcatenatedGroups, "a1|!|a3", "a1", errListed},
		{"merged", MergedGroups, "a12 c3 s9 t1||b4 c56 s8|c7 u2", "a12 b4 c3567 s t1 u2", nil},
		{"merged", MergedGroups, "a1 c2|b3 !", "a1 b3", errListed},
		{"merged", MergedGroups, "|", "", nil},
	} {
		var members []*ipo.Source
		for words := range strings.SplitSeq(c.members, "|") {
			members = append(members, &ipo.Source{Open: func() (ipo.Records, error) {
				return listedPairs{&listedGroups{words: strings.Fields(words)}}, nil
			}})
		}
		records, err := c.twin.Open(members)
		if err != nil {
			t.Fatal(err)
		}
		if got := spell(records); got != c.want || !errors.Is(records.Err(), c.err) {
			t.Errorf("%s of %q: got %q and %v, want %q and %v", c.name, c.members, got, records.Err(), c.want, c.err)
		}
	}
}

// spell reads all records back into words, but skips the values of the key s.
func spell(records ipo.Records) string {
	var words []string
	switch r := records.(type) {
	case ipo.Reader:
		for key, value, ok := r.Next(); ok; key, value, ok = r.Next() {
			words = append(words, string(key)+string(value))
		}
	case ipo.GroupReader:
		for key, ok := r.NextKey(); ok; key, ok = r.NextKey() {
			word := string(key)
			for word != "s" {
				value, ok := r.NextValue()
				word += string(value)
				if !ok {
					break
				}
			}
			words = append(words, word)
		}
	}
	return strings.Join(words, " ")
}
