package jregex

import (
	"strings"
	"unicode/utf8"
)

// Half a character becomes this when Java encodes it.
const half = '?'

// Replacement is a text with references to groups, such as $1.
type Replacement []replacementPart

type replacementPart struct {
	text  string
	group int // it follows the text, unless it is negative
}

// Replacement reads what Matcher.appendReplacement takes, and reports whether that is valid.
func (p *Pattern) Replacement(written string) (r Replacement, ok bool) {
	var text []byte
	for i := 0; i < len(written); i++ {
		if written[i] != '\\' && written[i] != '$' {
			text = append(text, written[i])
			continue
		}
		i++
		if i == len(written) {
			return nil, false
		}
		if written[i-1] == '\\' {
			text = append(text, written[i])
			continue
		}
		group := int(written[i] - '0')
		if group > min(9, p.groups) {
			return nil, false
		}
		// Further digits count for as long as there is such a group.
		for ; i+1 < len(written) && written[i+1]-'0' <= 9 && group*10+int(written[i+1]-'0') <= p.groups; i++ {
			group = group*10 + int(written[i+1]-'0')
		}
		r, text = append(r, replacementPart{string(text), group}), nil
	}
	return append(r, replacementPart{string(text), -1}), true
}

func (r Replacement) expand(dst []byte, m Match) []byte {
	for _, part := range r {
		dst = append(dst, part.text...)
		if part.group >= 0 {
			captured, _ := m.Group(part.group)
			dst = append(dst, captured...)
		}
	}
	return dst
}

// AppendReplaced appends a text with all its matches replaced. It gives up once dst is longer than limit.
func (p *Pattern) AppendReplaced(dst []byte, text string, with Replacement, limit int) []byte {
	copied := 0
	for m := range p.All(text) {
		dst = append(dst, text[copied:m.Start]...)
		copied = m.End
		if !m.Inside {
			dst = with.expand(dst, m)
		} else if broken := with.expand(append(dst, half), m); len(broken) > len(dst)+1 {
			dst = append(broken, half)
			copied += utf8.UTFMax
		}
		if len(dst) > limit {
			return dst
		}
	}
	return append(dst, text[copied:]...)
}

// Split appends the pieces between matches, as String.split does with a limit that is not 0.
func (p *Pattern) Split(pieces []string, text string, limit int) []string {
	first := len(pieces)
	start, startsInside := 0, false
	piece := func(end int, endsInside bool) string {
		if !startsInside && !endsInside {
			return text[start:end]
		}
		var b strings.Builder
		if startsInside {
			b.WriteByte(half)
		}
		b.WriteString(text[start:end])
		if endsInside {
			b.WriteByte(half)
		}
		return b.String()
	}
	for m := range p.All(text) {
		if len(pieces)-first == limit-1 {
			break
		}
		if m.End == 0 && !m.Inside {
			continue
		}
		pieces = append(pieces, piece(m.Start, m.Inside))
		start, startsInside = m.End, m.Inside
		if m.Inside {
			start += utf8.UTFMax
		}
	}
	return append(pieces, piece(len(text), false))
}
