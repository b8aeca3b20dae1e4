package expr

import (
	"errors"

	"github.com/tezling/tezling/internal/columnar"
	"github.com/tezling/tezling/internal/columnar/packed"
	"github.com/tezling/tezling/internal/sql/jregex"
)

var (
	// The engines disagree on an empty pattern.
	rlikeForms = forms(takes(newRlike, booleans, texts).andPattern().needs("hive.use.googleregex.engine=(false)?").
			accepting(func(args []Node) bool { return isPattern(args[1]) && args[1].Constant.String != "" }))

	extractForms = forms(
		onRows(newExtract, plainTexts, texts|numbers).andPattern().accepting(hasGroup),
		onRows(newExtract, plainTexts, texts|numbers).andPattern().andConstant(ints).accepting(hasGroup))

	regexReplaceForms = forms(onRows(newRegexReplace, plainTexts, texts|numbers|points).andPattern().andConstant(plainTexts).
				accepting(isPlainReplacement))

	splitForms = forms(onRows(newSplit, arrays, printable).andPattern())

	stringToMapForms = forms(
		onRows(newStringToMap, maps, texts),
		onRows(newStringToMap, maps, texts).andPattern(),
		onRows(newStringToMap, maps, texts).andPattern().andPattern())
)

// andPattern adds a regular expression, and checks all of those that the call has.
func (s Signature) andPattern() Signature {
	s = s.andText(jregex.Syntax)
	before, position := s.accepts, len(s.Args)-1
	return s.accepting(func(args []Node) bool { return isPattern(args[position]) && (before == nil || before(args)) })
}

func isPattern(arg Node) bool {
	_, err := jregex.Compile(arg.Constant.String)
	return err == nil
}

// patternOf compiles a constant that its signature has accepted.
func patternOf(arg operand) *jregex.Pattern {
	pattern, _ := jregex.Compile(arg.value.String)
	return pattern
}

func hasGroup(args []Node) bool {
	group := one
	if len(args) == 3 {
		group = args[2].Constant.Int
	}
	pattern, err := jregex.Compile(args[1].Constant.String)
	return err == nil && group.Lo <= uint64(pattern.Groups())
}

func isPlainReplacement(args []Node) bool {
	pattern, err := jregex.Compile(args[1].Constant.String)
	if err != nil {
		return false
	}
	_, ok := pattern.Replacement(args[2].Constant.String)
	return ok
}

func newRlike(c compiler, _ columnar.Type, args []operand) Expr {
	return c.predicate(matching(stringSlot, patternOf(args[1]).Matches), c.repair(args[0]))
}

func newExtract(c compiler, result columnar.Type, args []operand) Expr {
	pattern, group := patternOf(args[1]), 1
	if len(args) == 3 {
		group = int(args[2].integer())
	}
	return c.strict(result, unary(stringSlot, stringSlot, func(text string) (string, bool) {
		match, found := pattern.Find(text)
		if !found {
			return "", true
		}
		return match.Group(group)
	}), c.asJavaString(args[0]))
}

// maxReplaced bounds what a replacement can grow to before the ledger is asked.
const maxReplaced = 256 << 20

var errLongResult = errors.New("the result of regexp_replace is longer than 256 MiB")

func newRegexReplace(c compiler, result columnar.Type, args []operand) Expr {
	pattern := patternOf(args[1])
	replacement, _ := pattern.Replacement(args[2].value.String)
	return c.strict(result, c.composing(func(dst []byte, in []*columnar.Vector, row columnar.Row) ([]byte, error) {
		dst = pattern.AppendReplaced(dst, in[0].Strings[row], replacement, maxReplaced)
		if len(dst) > maxReplaced {
			return nil, errLongResult
		}
		return dst, nil
	}), c.asJavaString(args[0]))
}

func newSplit(c compiler, result columnar.Type, args []operand) Expr {
	pattern := patternOf(args[1])
	var pieces []string
	return rewriting(compiler.asJavaString, func(dst []byte, text string) ([]byte, bool) {
		pieces = pattern.Split(pieces[:0], text, -1)
		for _, piece := range pieces {
			dst = packed.AppendString(dst, piece)
		}
		return dst, true
	})(c, result, args)
}

// newStringToMap makes an empty map of NULL.
func newStringToMap(c compiler, result columnar.Type, args []operand) Expr {
	for _, separator := range []string{",", ":"}[len(args)-1:] {
		args = append(args, c.constant(stringType, columnar.Value{String: separator}))
	}
	betweenEntries, afterKey := patternOf(args[1]), patternOf(args[2])
	var pairs, halves []string
	var entries packed.Entries
	return c.lenient(result, c.writing(func(dst []byte, in []*columnar.Vector, row columnar.Row) []byte {
		if in[0].IsNull(row) {
			return dst
		}
		pairs = betweenEntries.Split(pairs[:0], in[0].Strings[row], -1)
		for in[0].Strings[row] != "" && len(pairs) > 0 && pairs[len(pairs)-1] == "" {
			pairs = pairs[:len(pairs)-1]
		}
		entries.Reset()
		for _, pair := range pairs {
			halves = afterKey.Split(halves[:0], pair, 2)
			value := packed.Null
			if len(halves) == 2 {
				value = packed.Item{Body: halves[1]}
			}
			entries.Put(packed.Item{Body: halves[0]}, value)
		}
		return entries.Append(dst)
	}), c.repair(args[0]))
}
