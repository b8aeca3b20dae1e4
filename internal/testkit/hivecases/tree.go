package hivecases

import (
	"fmt"
	"math/big"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/tezling/tezling/internal/base/memory"
	"github.com/tezling/tezling/internal/columnar"
	"github.com/tezling/tezling/internal/columnar/decimal"
	"github.com/tezling/tezling/internal/columnar/literal"
	"github.com/tezling/tezling/internal/sql/expr"
)

func simpleName(class string) string { return class[strings.LastIndexByte(class, '.')+1:] }

func vectorOf(t columnar.Type) *columnar.Vector {
	return columnar.NewStore(memory.Unlimited()).Vector(t)
}

// FormatTree writes a call as Class:type(args), a column as its name, and a constant as its type and
// its quoted text, which is a plain number for an interval. NULL has no text.
func (t Table) FormatTree(node expr.Node) string {
	switch {
	case node.Function != "":
		var args []string
		for _, arg := range node.Args {
			args = append(args, t.FormatTree(arg))
		}
		return fmt.Sprintf("%s:%v(%s)", simpleName(node.Function), node.Type, strings.Join(args, ", "))
	case node.Constant == nil:
		return t[node.Column].Name
	case node.Constant.Null:
		return node.Type.String() + "?"
	case node.Type.Kind == columnar.Binary:
		return node.Type.String() + strconv.Quote(node.Constant.String)
	case !literal.CanParse(node.Type.Kind):
		return node.Type.String() + strconv.Quote(string(node.Constant.Int.Append(nil, 0)))
	}
	v := vectorOf(node.Type)
	v.Set(0, *node.Constant)
	return node.Type.String() + strconv.Quote(string(literal.Append(nil, v, 0)))
}

// treeHead matches a function, a type or a column's name, and what follows: a text, "?" or "(".
var treeHead = regexp.MustCompile(`^(?:, )?(?:(\w+):)?(\w+<(?:[\w:,<>]|\([\d,]+\))*>|\w+(?:\([\d,]+\))?)("(?:\\.|[^"\\])*"|\?|\()?`)

// ParseTree is the inverse of [Table.FormatTree].
func (t Table) ParseTree(text string) (expr.Node, error) { return t.parseTree(&text) }

func (t Table) parseTree(text *string) (node expr.Node, err error) {
	head := treeHead.FindStringSubmatch(*text)
	if head == nil {
		return node, fmt.Errorf("no tree starts at %q", *text)
	}
	*text = (*text)[len(head[0]):]
	function, name, sequel := head[1], head[2], head[3]
	node.Column = slices.IndexFunc(t, func(c Column) bool { return c.Name == name })
	if sequel == "" && node.Column >= 0 {
		node.Type = t[node.Column].Type
		return node, nil
	}
	node.Type, err = columnar.ParseType(name)
	if err != nil || function == "" {
		node.Constant = parseConstant(node.Type, sequel)
		return node, err
	}
	node.Function = function
	for _, f := range expr.Functions() {
		if simpleName(f.Class) == function {
			node.Function = f.Class
		}
	}
	for !strings.HasPrefix(*text, ")") {
		arg, err := t.parseTree(text)
		if err != nil {
			return node, err
		}
		node.Args = append(node.Args, arg)
	}
	*text = (*text)[1:]
	return node, nil
}

func parseConstant(t columnar.Type, quoted string) *columnar.Value {
	text, err := strconv.Unquote(quoted)
	if err != nil {
		return &columnar.Value{Null: true}
	}
	if t.Kind == columnar.Binary {
		return &columnar.Value{String: text}
	}
	number, ok := new(big.Int).SetString(text, 10)
	if ok && !literal.CanParse(t.Kind) {
		n, _ := decimal.FromBig(number)
		return &columnar.Value{Int: n}
	}
	v := vectorOf(t)
	literal.Parse(v, 0, text)
	return new(v.Value(0))
}
