package hivecases

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/tezling/tezling/internal/columnar"
	"github.com/tezling/tezling/internal/columnar/text"
)

// TableFile is the name of a folder's table.
const TableFile = "table.txt"

// Zone is the time zone of the session in which scripts are recorded.
const Zone = "America/Los_Angeles"

// Scripts have the separators within nested values, from the outermost on, in a form that can be read.
const separators, hiveSeparators = ",:~^!", "\x02\x03\x04\x05\x06"

func format(vectorized bool) text.Format {
	return text.Format{Inner: []byte(separators), Null: Null, ByRows: !vectorized}
}

// ToHive returns a field of a script as Hive's text has it by default.
func ToHive(t columnar.Type, field string) string {
	return translate(t, field, separators, hiveSeparators)
}

// FromHive is the inverse of [ToHive].
func FromHive(t columnar.Type, field string) string {
	return translate(t, field, hiveSeparators, separators)
}

func translate(t columnar.Type, field, from, to string) string {
	for level := range text.Levels(t) {
		field = strings.ReplaceAll(field, from[level:level+1], to[level:level+1])
	}
	return field
}

// Table is the rows on which scripts run.
type Table []Column

// Column has a field for each row. Those that its line leaves out are NULL.
type Column struct {
	Name   string
	Type   columnar.Type
	Fields []string
}

// ReadTable reads a folder's table.
func ReadTable(dir string) (table Table, err error) {
	content, err := os.ReadFile(filepath.Join(dir, TableFile))
	if err != nil {
		return nil, err
	}
	rows := 0
	for line := range strings.Lines(string(content)) {
		head, fields, _ := strings.Cut(strings.TrimSuffix(line, "\n"), ": ")
		if head == "" || head[0] == '#' {
			continue
		}
		name, typeName, _ := strings.Cut(head, " ")
		t, err := columnar.ParseType(typeName)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", dir, err)
		}
		table = append(table, Column{name, t, Split(fields)})
		rows = max(rows, len(table[len(table)-1].Fields))
	}
	for i := range table {
		for len(table[i].Fields) < rows {
			table[i].Fields = append(table[i].Fields, Null)
		}
	}
	return table, nil
}

// Rows returns how many rows there are.
func (t Table) Rows() int { return len(t[0].Fields) }
