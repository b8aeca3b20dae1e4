package glob

import (
	"errors"
	"fmt"
	"strings"
)

// The limits of a pattern's braces.
const (
	MaxGroups  = 1000
	MaxChoices = 1_000_000 // {a,b}{c,d,e} has six
)

// checkSize refuses a pattern that is past a limit, without spelling it out.
func checkSize(pattern string) error {
	// A level counts the choices of an open group: those of its finished
	// alternatives, and those of the one that is being read.
	type level struct{ finished, current int }
	levels, groups := []level{{current: 1}}, 0
	for i := 0; i < len(pattern); i++ {
		top := len(levels) - 1
		switch c := pattern[i]; {
		case c == '\\' && i == len(pattern)-1:
			return errors.New("the pattern ends in a backslash; write two to match one")
		case c == '\\':
			i++
		case c == '{':
			levels = append(levels, level{current: 1})
			groups++
		case c == ',' && top > 0:
			levels[top] = level{levels[top].finished + levels[top].current, 1}
		case c == '}' && top > 0:
			levels[top-1].current *= levels[top].finished + levels[top].current
			levels = levels[:top]
		}
		if groups > MaxGroups {
			return fmt.Errorf("the pattern has more than the limit of %d groups in braces; split it, or use *", MaxGroups)
		}
		if innermost := levels[len(levels)-1]; innermost.finished+innermost.current > MaxChoices {
			return fmt.Errorf("the pattern's braces allow more than the limit of %d choices; split it, or use *", MaxChoices)
		}
	}
	return nil
}

// group is a pair of braces that no other pair encloses.
type group struct {
	start, end   int      // of its text, braces included
	alternatives []string // less one level of backslashes, as Hadoop leaves them
}

// groupWithSlash returns the first group from an offset on that holds a slash.
func groupWithSlash(pattern string, from int) (g group, found bool) {
	var alternative strings.Builder
	depth := 0
	for i := from; i < len(pattern); i++ {
		c := pattern[i]
		switch {
		case c == '\\' && i+1 < len(pattern):
			i++
			alternative.WriteByte(pattern[i])
			continue
		case c == '{' && depth == 0:
			g, depth = group{start: i}, 1
			alternative.Reset()
			continue
		case depth == 1 && (c == ',' || c == '}'):
			g.alternatives = append(g.alternatives, alternative.String())
			alternative.Reset()
		default:
			alternative.WriteByte(c)
		}
		switch {
		case depth == 0:
		case c == '/':
			found = true
		case c == '{':
			depth++
		case c == '}' && depth == 1 && found:
			g.end = i + 1
			return g, true
		case c == '}':
			depth--
		}
	}
	return group{}, false
}
