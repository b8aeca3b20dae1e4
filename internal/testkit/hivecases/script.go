// Package hivecases reads and writes scripts of expressions with the answers of stock Hive.
// The command in scripts/recordcases fills in the answers.
//
// A folder of scripts has one table, in [TableFile]. Each of its lines is a column, with a field of
// delimited text for each row:
//
//	i int: 1 | NULL | 2147483647
//	s string: a | "" | "b "
//
// In a script, a line that is not indented is an expression, a filter if it starts with "where",
// or a comment if it starts with "#". The lines below it are recorded: each tree that Hive planned,
// and what its engines made of that for each row. A filter's answers are the rows that passed.
//
//	i + 1
//		tree GenericUDFOPPlus:int(i, int"1")
//		row 2 | NULL | -2147483648
//		vectorized 2 | NULL | -2147483648
//
// "both" stands for two equal lines. A line that starts with "none" says why there is no answer.
package hivecases

import (
	"fmt"
	"os"
	"regexp"
	"strconv"
	"strings"
)

// Script is the cases of one file.
type Script []*Case

// Case is an expression, a filter or a comment.
type Case struct {
	SQL   string
	Plans []*Plan
	Notes []string
}

// Plan is a tree with the answers of each engine that ran it.
type Plan struct {
	Tree            string
	Row, Vectorized string
}

// IsComment reports whether the case is a comment or an empty line.
func (c *Case) IsComment() bool { return c.SQL == "" || c.SQL[0] == '#' }

// IsFilter reports whether the case is a WHERE clause.
func (c *Case) IsFilter() bool { return strings.HasPrefix(c.SQL, "where ") }

// ReadScript reads a file.
func ReadScript(file string) (script Script, err error) {
	text, err := os.ReadFile(file)
	if err != nil {
		return nil, err
	}
	for line := range strings.Lines(string(text)) {
		recorded, indented := strings.CutPrefix(strings.TrimSuffix(line, "\n"), "\t")
		if !indented {
			script = append(script, &Case{SQL: recorded})
		} else if len(script) == 0 || !script[len(script)-1].add(recorded) {
			return nil, fmt.Errorf("%s: the line %q is out of place", file, line)
		}
	}
	return script, nil
}

func (c *Case) add(line string) bool {
	word, rest, _ := strings.Cut(line, " ")
	switch {
	case word == "none":
		c.Notes = append(c.Notes, rest)
	case word == "tree":
		c.Plans = append(c.Plans, &Plan{Tree: rest})
	case len(c.Plans) == 0:
		return false
	case word == "row":
		c.Plans[len(c.Plans)-1].Row = rest
	case word == "vectorized":
		c.Plans[len(c.Plans)-1].Vectorized = rest
	case word == "both":
		c.Plans[len(c.Plans)-1].Row, c.Plans[len(c.Plans)-1].Vectorized = rest, rest
	default:
		return false
	}
	return true
}

// String returns the text of the file.
func (s Script) String() string {
	var text strings.Builder
	line := func(word, rest string) {
		if rest != "" {
			fmt.Fprintf(&text, "\t%s %s\n", word, rest)
		}
	}
	for _, c := range s {
		text.WriteString(c.SQL + "\n")
		for _, p := range c.Plans {
			line("tree", p.Tree)
			if p.Row == p.Vectorized {
				line("both", p.Row)
			} else {
				line("row", p.Row)
				line("vectorized", p.Vectorized)
			}
		}
		for _, note := range c.Notes {
			line("none", note)
		}
	}
	return text.String()
}

// Null is the field that stands for NULL.
const Null = `\N`

var (
	plainField = regexp.MustCompile(`^[\w.:+-]+( [\w.:+-]+)*$`)
	anyField   = regexp.MustCompile(`"(\\.|[^"\\])*"|[^ |"]+( [^ |"]+)*`)
)

// Join writes fields as one line.
func Join(fields []string) string {
	words := make([]string, len(fields))
	for i, field := range fields {
		switch {
		case field == Null:
			words[i] = "NULL"
		case field != "NULL" && plainField.MatchString(field):
			words[i] = field
		default:
			words[i] = strconv.Quote(field)
		}
	}
	return strings.Join(words, " | ")
}

// Split is the inverse of [Join].
func Split(line string) []string {
	fields := anyField.FindAllString(line, -1)
	for i, word := range fields {
		unquoted, err := strconv.Unquote(word)
		if err == nil {
			fields[i] = unquoted
		} else if word == "NULL" {
			fields[i] = Null
		}
	}
	return fields
}
