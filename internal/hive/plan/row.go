package plan

import (
	"fmt"

	"github.com/tezling/tezling/internal/columnar"
	"github.com/tezling/tezling/internal/sql/expr"
	"github.com/tezling/tezling/internal/wire/pb/hivepb"
)

// Types converts the names of types.
func Types(names []string) ([]columnar.Type, error) {
	types := make([]columnar.Type, len(names))
	for i, name := range names {
		var err error
		types[i], err = columnar.ParseType(name)
		if err != nil {
			return nil, err
		}
	}
	return types, nil
}

// Nodes converts expressions on a row, and checks that it has the columns that they name.
func Nodes(row []columnar.Type, exported ...*hivepb.Expression) ([]expr.Node, error) {
	nodes := make([]expr.Node, len(exported))
	for i, e := range exported {
		var err error
		nodes[i], err = Node(e)
		if err != nil {
			return nil, err
		}
		err = checkColumns(nodes[i], row)
		if err != nil {
			return nil, err
		}
	}
	return nodes, nil
}

// Optional is [Nodes] for one expression, which may be nil.
func Optional(row []columnar.Type, exported *hivepb.Expression) (*expr.Node, error) {
	if exported == nil {
		return nil, nil
	}
	nodes, err := Nodes(row, exported)
	if err != nil {
		return nil, err
	}
	return &nodes[0], nil
}

func checkColumns(node expr.Node, row []columnar.Type) error {
	isColumn := node.Function == "" && node.Constant == nil
	if isColumn && (node.Column >= len(row) || row[node.Column] != node.Type) {
		return fmt.Errorf("a row of %v has no column %d of %v", row, node.Column, node.Type)
	}
	for _, arg := range node.Args {
		err := checkColumns(arg, row)
		if err != nil {
			return err
		}
	}
	return nil
}
