package table

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
)

// snakeCase turns UserID into user_id, and HTTPCode into http_code.
func snakeCase(name string) string {
	var out []rune
	letters := []rune(name)
	for i, r := range letters {
		if i > 0 && unicode.IsUpper(r) && letters[i-1] != '_' {
			rest := string(letters[i+1:])
			startsWord := rest != "" && rest != "s" && unicode.IsLower(letters[i+1]) // IDs is one word
			if !unicode.IsUpper(letters[i-1]) || startsWord {
				out = append(out, '_')
			}
		}
		out = append(out, unicode.ToLower(r))
	}
	return string(out)
}

// isPadding includes the Ctrl-Z with which Windows may end a file.
func isPadding(r rune) bool {
	return unicode.IsSpace(r) || r == '\uFEFF' || r == '\u200B' || r == '\x1A'
}

func trim(text string) string { return strings.TrimFunc(text, isPadding) }

func withoutJoints(name string) string {
	return strings.Map(func(r rune) rune {
		if r == '_' || r == '-' || isPadding(r) {
			return -1
		}
		return r
	}, name)
}

// likeness is 0 if a name is not that of a field's column, and else the higher the closer it is.
func (f *field) likeness(name string) int {
	switch name := trim(name); {
	case name == f.column:
		return 3
	case strings.EqualFold(name, f.column):
		return 2
	case !f.tagged && !strings.HasPrefix(name, "_") && strings.EqualFold(withoutJoints(name), withoutJoints(f.column)):
		return 1
	}
	return 0
}

// closest returns the positions of the items that are most alike, if any is at all.
func closest[T any](items []T, likeness func(T) int) (positions []int) {
	best := 1
	for i, item := range items {
		switch n := likeness(item); {
		case n > best:
			best, positions = n, []int{i}
		case n == best:
			positions = append(positions, i)
		}
	}
	return positions
}

// fieldFor returns the position of the field that a name stands for, or -1.
func (s *shape) fieldFor(name string) int {
	positions := closest(s.fields, func(f *field) int { return f.likeness(name) })
	if len(positions) == 0 {
		return -1
	}
	return positions[0]
}

// match returns the position of each field's column, or -1 if the field can do without.
// given, unless it is nil, marks the fields that have a value from elsewhere.
func (s *shape) match(columns []string, given []bool) ([]int, error) {
	positions := make([]int, len(s.fields))
	var missing []string
	for i, f := range s.fields {
		positions[i] = -1
		switch found := closest(columns, f.likeness); {
		case len(found) > 1:
			return nil, refusef("columns %d and %d are both called %s", found[0]+1, found[1]+1, f.column)
		case len(found) == 1:
			positions[i] = found[0]
		case !f.optional && (given == nil || !given[i]):
			missing = append(missing, f.column)
		}
	}
	if len(missing) > 0 {
		return nil, missingColumns(missing, columns)
	}
	return positions, nil
}

func missingColumns(missing, present []string) error {
	const most = 30
	var shown []string
	for _, name := range present[:min(most, len(present))] {
		shown = append(shown, fmt.Sprintf("%.60q", name))
	}
	if len(present) > most {
		shown = append(shown, "and more")
	}
	return refusef("it has no column %s, only %s", strings.Join(slices.Compact(missing), " or "), strings.Join(shown, ", "))
}
