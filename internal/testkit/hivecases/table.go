package hivecases

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/tezling/tezling/internal/columnar"
)

// TableFile is the name of a folder's table.
const TableFile = "table.txt"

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
	text, err := os.ReadFile(filepath.Join(dir, TableFile))
	if err != nil {
		return nil, err
	}
	rows := 0
	for line := range strings.Lines(string(text)) {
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
