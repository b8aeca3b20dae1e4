// Package jregex runs those of Java's regular expressions that are known to mean the same in package regexp,
// once they are translated. So a match takes linear time. Texts must be valid UTF-8.
package jregex

import (
	"errors"
	"iter"
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

var errNoTwin = errors.New("the regular expression may mean something else in Go")

// Pattern is a compiled expression. It belongs to one goroutine.
type Pattern struct {
	source  string // in Go's syntax, with marks for ^ and $
	literal string // all that the pattern matches, if that is one text
	groups  int
	// variants are compiled when first needed: by whether ^ can match, and by how the text ends.
	variants [2][len(endings)]*regexp.Regexp
	bounds   []int
}

// endings are what $ becomes. Java's also matches before a line's end that closes the text. Go cannot look
// ahead, so that is consumed in a named group, and taken off the match afterwards.
var endings = [...]string{`\z`, `(?P<end>[` + lineEnds + `]?)\z`, `(?P<end>(?:\r\n)?)\z`}

// Compile prepares a pattern, or says that it has no twin.
func Compile(pattern string) (*Pattern, error) {
	if !utf8.ValidString(pattern) || !whole.MatchString(pattern) {
		return nil, errNoTwin
	}
	source, err := translate(pattern)
	if err != nil {
		return nil, err
	}
	p := &Pattern{source: source}
	tree, err := syntax.Parse(p.spell(true, 0), syntax.Perl)
	if err != nil || !behavesAlike(tree, true) || mayTakeHalves(tree, source) {
		return nil, errNoTwin
	}
	p.groups = tree.MaxCap()
	if tree.Op == syntax.OpLiteral && tree.Flags&syntax.FoldCase == 0 {
		p.literal = string(tree.Rune)
	}
	return p, nil
}

// behavesAlike turns down repeats of what can be empty, which the two engines end differently, and a $ that
// something may follow. Within a repeat, Java's groups can keep what a failed attempt has captured.
func behavesAlike(tree *syntax.Regexp, last bool) bool {
	switch tree.Op {
	case syntax.OpEndText:
		return last
	case syntax.OpStar, syntax.OpPlus, syntax.OpRepeat, syntax.OpQuest:
		body := tree.Sub[0]
		hasInnerGroups := body.MaxCap() > body.Cap && tree.Op != syntax.OpQuest
		return !canBeEmpty(body) && !hasInnerGroups && behavesAlike(body, false)
	}
	for i, part := range tree.Sub {
		if !behavesAlike(part, last && (tree.Op != syntax.OpConcat || i == len(tree.Sub)-1)) {
			return false
		}
	}
	return true
}

func canBeEmpty(tree *syntax.Regexp) bool {
	switch tree.Op {
	case syntax.OpEmptyMatch, syntax.OpBeginText, syntax.OpEndText, syntax.OpStar, syntax.OpQuest:
		return true
	case syntax.OpRepeat:
		return tree.Min == 0 || canBeEmpty(tree.Sub[0])
	case syntax.OpAlternate, syntax.OpCapture, syntax.OpPlus:
		return slices.ContainsFunc(tree.Sub, canBeEmpty)
	case syntax.OpConcat:
		return !slices.ContainsFunc(tree.Sub, func(part *syntax.Regexp) bool { return !canBeEmpty(part) })
	}
	return false
}

// mayTakeHalves reports whether a pattern may match nothing before a surrogate pair, and then its second half.
func mayTakeHalves(tree *syntax.Regexp, source string) bool {
	return canBeEmpty(tree) && strings.Contains(source, startMark) && strings.Contains(source, "|") && takesAnyScript(tree)
}

func takesAnyScript(tree *syntax.Regexp) bool {
	return tree.Op == syntax.OpAnyChar || tree.Op == syntax.OpAnyCharNotNL ||
		slices.Contains(tree.Rune, unicode.MaxRune) || slices.ContainsFunc(tree.Sub, takesAnyScript)
}

func (p *Pattern) spell(atStart bool, ending int) string {
	start := `[^\x00-\x{10ffff}]`
	if atStart {
		start = `\A`
	}
	return strings.NewReplacer(startMark, start, endMark, endings[ending]).Replace(p.source)
}

// variant returns the expression for text[from:].
func (p *Pattern) variant(text string, from int) *regexp.Regexp {
	ending := 0
	last, _ := utf8.DecodeLastRuneInString(text)
	if strings.HasSuffix(text, "\r\n") {
		ending = 2
	} else if (last < ' ' || last >= utf8.RuneSelf) && strings.ContainsRune(lineEnds, last) {
		ending = 1
	}
	compiled := &p.variants[min(from, 1)][ending]
	if *compiled == nil {
		*compiled = regexp.MustCompile(p.spell(from == 0, ending))
	}
	return *compiled
}

// Groups returns the number of capturing groups.
func (p *Pattern) Groups() int { return p.groups }

// Matches reports whether some part of a text matches.
func (p *Pattern) Matches(text string) bool {
	if p.literal != "" {
		return strings.Contains(text, p.literal)
	}
	return p.variant(text, 0).MatchString(text)
}

// Match is where a pattern was found. It lasts until the next search.
type Match struct {
	Start, End int
	// Inside says that the match is empty, and lies between the two halves that Java has for the character at Start.
	Inside bool

	text   string
	bounds []int
}

// Group returns what a group has captured, and whether it took part.
func (m Match) Group(n int) (string, bool) {
	if m.bounds[2*n] < 0 {
		return "", false
	}
	return m.text[m.bounds[2*n]:m.bounds[2*n+1]], true
}

// Find returns the first match.
func (p *Pattern) Find(text string) (Match, bool) { return p.find(p.variant(text, 0), text, 0) }

func (p *Pattern) find(variant *regexp.Regexp, text string, from int) (Match, bool) {
	rest := text[from:]
	if p.literal != "" {
		at := strings.Index(rest, p.literal)
		p.bounds = append(p.bounds[:0], at, at+len(p.literal))
		return Match{Start: from + at, End: from + p.bounds[1], text: rest, bounds: p.bounds}, at >= 0
	}
	found := variant.FindStringSubmatchIndex(rest)
	if found == nil {
		return Match{}, false
	}
	end := len(rest)
	p.bounds = p.bounds[:0]
	for i, name := range variant.SubexpNames() {
		if name == "" {
			p.bounds = append(p.bounds, found[2*i], found[2*i+1])
		} else if found[2*i] >= 0 {
			end = found[2*i]
		}
	}
	for i := range p.bounds {
		p.bounds[i] = min(p.bounds[i], end)
	}
	return Match{Start: from + p.bounds[0], End: from + p.bounds[1], text: rest, bounds: p.bounds}, true
}

// All yields the matches that Java's Matcher finds in turn. Unlike Go, it lets an empty match follow another.
func (p *Pattern) All(text string) iter.Seq[Match] {
	return func(yield func(Match) bool) {
		for from := 0; from <= len(text); {
			m, found := p.find(p.variant(text, from), text, from)
			if !found || !yield(m) {
				return
			}
			from = m.End
			if m.Start < m.End {
				continue
			}
			_, size := utf8.DecodeRuneInString(text[from:])
			if size == utf8.UTFMax {
				m, found = p.find(p.variant(text, from+1), text, from)
				m.Inside = true
				if found && m.End == from && !yield(m) {
					return
				}
			}
			from += max(size, 1)
		}
	}
}
