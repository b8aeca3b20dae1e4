package shuffletest

import (
	"encoding/hex"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
)

// KeysOracle is the Java class that answers a [KeysQuestion] with one line.
const KeysOracle = "tezling.writable.Keys"

// KeysQuestion asks a comparator or partitioner class about serialized keys.
func KeysQuestion(class string, settings map[string]string, splitPoints, keys [][]byte) string {
	var pairs [][]byte
	for _, name := range slices.Sorted(maps.Keys(settings)) {
		pairs = append(pairs, []byte(name), []byte(settings[name]))
	}
	list := func(items [][]byte) (text []byte) {
		for _, item := range items {
			text = append(hex.AppendEncode(text, item), ',')
		}
		return text
	}
	return fmt.Sprintf("%s|%s|%s|%s\n", class, list(pairs), list(splitPoints), list(keys))
}

// KeysAnswer formats numbers as the oracle does.
func KeysAnswer(numbers []int) string { return strings.ReplaceAll(fmt.Sprint(numbers), " ", ", ") }

func pick(rng *rand.Rand, choices ...string) string { return choices[rng.IntN(len(choices))] }

// FieldSeparator returns a separator, which may be long or part of a number.
func FieldSeparator(rng *rand.Rand) string {
	return pick(rng, "\t", "\t", "\t", " ", ".", "-", "::", "§", "0")
}

// FieldOptions returns options for the key-field classes, a few of them malformed.
func FieldOptions(rng *rand.Rand) string {
	position := func(fields ...string) string {
		return pick(rng, fields...) + pick(rng, "", "", "", "", ".1", ".2", ".5") + pick(rng, "", "", "", "n", "n", "r", "nr", "rn")
	}
	var words []string
	for range rng.IntN(4) {
		word := pick(rng, "-k", "-k", "-k ") + position("1", "1", "2", "2", "3", "0", "+2")
		if rng.IntN(4) > 0 {
			word += "," + position("1", "2", "2", "3", "0", "12")
		}
		switch rng.IntN(30) {
		case 0:
			word += pick(rng, ",", ".", "b", "n.2", ",1,2")
		case 1, 2, 3, 4, 5:
			word = pick(rng, "-n", "-r", "-nr", "-rn", "-t", "")
		}
		words = append(words, word)
	}
	return strings.Join(words, pick(rng, " ", " \n\t")) + pick(rng, "", "", "", "", " ", " -k")
}

// FieldKey returns a serialized Text whose fields often tie, in every spelling.
func FieldKey(rng *rand.Rand, separator string) []byte {
	fields := make([]string, rng.IntN(5))
	for i := range fields {
		switch rng.IntN(4) {
		case 0:
			fields[i] = pick(rng, "", "a", "abcdefg", "abcdefgh", "abcdefg\x00", "é", "😀", "\xff", "\xe2\x82", ":", strings.Repeat("long", 40))
		case 1:
			for range rng.IntN(5) {
				fields[i] += pick(rng, "-", "0", "0", "1", "5", ".", ".", "x", " ", "\x80")
			}
		default:
			fields[i] = pick(rng, "", "", "-") + pick(rng, "0", "5", "5", "12", "05", "", "1234567890123456", "12345678901234567", "12345678901234568") +
				pick(rng, "", "", "", ".", ".0", ".5", ".50", ".05", ".00000000000000001", "e3")
		}
	}
	return Text(strings.Join(fields, separator))
}
