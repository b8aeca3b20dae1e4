package local

import (
	"errors"
	"path/filepath"
	"slices"
	"strings"
)

// glob matches Hadoop's patterns, which add {a,b} and [!a] to Go's.
func glob(pattern string) (matches []string, _ error) {
	plain, err := expandBraces(pattern)
	if err != nil {
		return nil, err
	}
	for _, p := range plain {
		more, err := filepath.Glob(negateClasses(p))
		if err != nil {
			return nil, err
		}
		matches = append(matches, more...)
	}
	slices.Sort(matches)
	return slices.Compact(matches), nil
}

func negateClasses(pattern string) string {
	b := []byte(pattern)
	for i := 0; i < len(b); i++ {
		if b[i] == '\\' {
			i++
		} else if strings.HasPrefix(pattern[i:], "[!") {
			b[i+1] = '^'
		}
	}
	return string(b)
}

// expandBraces returns a pattern for each choice of alternatives.
func expandBraces(pattern string) (plain []string, _ error) {
	var cuts []int // the first group's braces, and the commas between them
	depth := 0
	for i := 0; i < len(pattern); i++ {
		switch c := pattern[i]; {
		case c == '\\':
			i++
		case c == '{' && depth == 0:
			depth, cuts = 1, []int{i}
		case c == '{':
			depth++
		case c == ',' && depth == 1:
			cuts = append(cuts, i)
		case c == '}' && depth > 1:
			depth--
		case c == '}' && depth == 1:
			cuts = append(cuts, i)
			for k := range len(cuts) - 1 {
				more, err := expandBraces(pattern[:cuts[0]] + pattern[cuts[k]+1:cuts[k+1]] + pattern[i+1:])
				if err != nil {
					return nil, err
				}
				plain = append(plain, more...)
			}
			return plain, nil
		}
	}
	if depth > 0 {
		return nil, errors.New("the pattern has a { with no }")
	}
	return []string{pattern}, nil
}
