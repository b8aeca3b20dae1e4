package jregex

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

const (
	escaped   = `\\(?:[tnrfae]|[ -/:-@\[-\x60{-~]|x[0-9a-fA-F]{2}|u[0-9a-cefA-CEF][0-9a-fA-F]{3})`
	named     = `\\[dsw]|\\p\{(?:Lower|Upper|ASCII|Alpha|Digit|Alnum|Punct|Graph|Print|Blank|Cntrl|XDigit|Space)\}`
	negated   = `\\[DSW]`
	inClass   = `(?:[^\\\[\]&\x{10000}-\x{10FFFF}]|` + escaped + `)`
	classPart = `(?:` + inClass + `|` + named + `|` + negated + `)`
	class     = `\[(?:&?` + classPart + `+(?:&` + classPart + `+)*&?|&)\]`
	atom      = `(?:[^\\\[(){|^$*+?\x{10000}-\x{10FFFF}]|` + escaped + `|` + named + `|` + negated + `|` + class + `|\))`
	repeat    = `(?:[*+?]|\{[0-9]{1,3}(?:,[0-9]{0,3})?\})\??`

	// Syntax matches the patterns that may have a twin, and means the same in Java and in Go. It leaves out
	// what looks around or back, possessive repeats, word boundaries, and what depends on Unicode's tables.
	Syntax = `(?:\(\?(?:i|s|is|si)\))?(?:` + atom + `(?:` + repeat + `)?|\((?:\?:)?|[|^$])*`
)

var (
	whole = regexp.MustCompile(`^` + Syntax + `$`)
	flags = regexp.MustCompile(`^\(\?[is]+\)`)
	// token takes one piece of a pattern that fits [Syntax].
	token = regexp.MustCompile(`(?s)^(?:` + class + `|` + escaped + `|` + named + `|` + negated + `|\(\?:|` + repeat + `|.)`)
	// member takes a named class, a range or a character from within brackets.
	member = regexp.MustCompile(`(?s)^(?:(` + named + `|` + negated + `)|(` + escaped + `|.)(?:-(` + escaped + `|.))?)`)
)

// The translation has these marks for ^ and $, whose meaning depends on the text. All its literals are numbers.
const (
	startMark = "S"
	endMark   = "E"
)

const lineEnds = "\n\r\u0085\u2028\u2029"

// translate writes a pattern that fits [Syntax] in Go's syntax.
func translate(pattern string) (string, error) {
	options := flags.FindString(pattern)
	t := translator{foldsCase: strings.Contains(options, "i"), dotAll: strings.Contains(options, "s")}
	for rest := pattern[len(options):]; rest != "" && t.err == nil; {
		piece := token.FindString(rest)
		rest = rest[len(piece):]
		t.piece(piece)
	}
	return t.out.String(), t.err
}

type translator struct {
	foldsCase, dotAll bool
	out               strings.Builder
	err               error
}

func (t *translator) piece(piece string) {
	switch {
	case piece == "^":
		t.out.WriteString(startMark)
	case piece == "$":
		t.out.WriteString(endMark)
	case piece == "." && t.dotAll:
		t.out.WriteString(`(?s:.)`)
	case piece == ".":
		t.out.WriteString(`[^` + lineEnds + `]`)
	case strings.Contains("()|*+?{", piece[:1]):
		t.out.WriteString(piece)
	case piece[0] == '[':
		members, negated := strings.CutPrefix(piece[1:len(piece)-1], "^")
		t.class(members, negated)
	default:
		t.class(piece, false)
	}
}

func (t *translator) class(members string, negated bool) {
	if members == "" {
		t.err = errNoTwin
	}
	t.out.WriteByte('[')
	if negated {
		t.out.WriteByte('^')
	}
	for members != "" {
		parts := member.FindStringSubmatch(members)
		members = members[len(parts[0]):]
		switch {
		case parts[1] != "":
			t.named(parts[1])
		case parts[3] == `\`:
			t.err = errNoTwin
		case parts[3] != "":
			t.span(character(parts[2]), character(parts[3]))
		default:
			t.span(character(parts[2]), character(parts[2]))
		}
	}
	t.out.WriteByte(']')
}

var perlClasses = map[string]string{`\d`: "digit", `\s`: "space", `\w`: "word", `\D`: "^digit", `\S`: "^space", `\W`: "^word"}

func (t *translator) named(class string) {
	name, short := perlClasses[class]
	if !short {
		name = strings.ToLower(class[len(`\p{`) : len(class)-1])
	}
	// Releases of Java disagree on these.
	if t.foldsCase && (name == "lower" || name == "upper") {
		t.err = errNoTwin
	}
	t.out.WriteString("[:" + name + ":]")
}

// span writes a range. Java folds the case of ASCII letters only.
func (t *translator) span(low, high rune) {
	const firstSurrogate = 0xd800
	if low > high || low < firstSurrogate && high > firstSurrogate {
		t.err = errNoTwin
	}
	fmt.Fprintf(&t.out, `\x{%x}-\x{%x}`, low, high)
	for r := low; t.foldsCase && r <= min(high, unicode.MaxASCII); r++ {
		if unicode.IsLetter(r) {
			fmt.Fprintf(&t.out, `\x{%x}`, r^('a'-'A'))
		}
	}
}

func character(written string) rune {
	first, size := utf8.DecodeRuneInString(written)
	if size == len(written) {
		return first
	}
	if written[1] == 'x' || written[1] == 'u' {
		code, _ := strconv.ParseUint(written[2:], 16, 16)
		return rune(code)
	}
	if control := strings.IndexByte("tnrfae", written[1]); control >= 0 {
		return rune("\t\n\r\f\a\x1b"[control])
	}
	return rune(written[1])
}
