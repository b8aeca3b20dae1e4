package plan

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"math/big"

	"github.com/tezling/tezling/internal/base/javalang"
	"github.com/tezling/tezling/internal/columnar"
	"github.com/tezling/tezling/internal/columnar/decimal"
	"github.com/tezling/tezling/internal/columnar/literal"
	"github.com/tezling/tezling/internal/sql/expr"
	"github.com/tezling/tezling/internal/wire/pb/hivepb"
)

// maxExpressionDepth is also the limit of the hook's Expressions.
const maxExpressionDepth = 200

// Awaited is the function of a node that stands for a value from another vertex. Its Column says which.
const Awaited = "awaited value"

// Mode converts an exported mode, given the time zone in which the task's JVM would run.
func Mode(mode *hivepb.Mode, jvmZone string) expr.Mode {
	return expr.Mode{
		Vectorized: mode.GetVectorized(), Zone: cmp.Or(mode.GetZone(), jvmZone), JVMZone: jvmZone, ClientZone: mode.GetClientZone(),
		JulianFields: mode.GetJulianFields(), LikeWithinLines: mode.GetLikeWithinLines(),
		Style: literal.Style{Digits: javalang.Digits(mode.GetShortestFloats()), YearsOfEra: mode.GetYearsOfEra()},
	}
}

// Node converts an exported expression. It does not know how many columns there are.
func Node(e *hivepb.Expression) (expr.Node, error) { return nodeAt(e, 1) }

func nodeAt(e *hivepb.Expression, depth int) (node expr.Node, err error) {
	if depth > maxExpressionDepth {
		return node, fmt.Errorf("an expression is nested more than %d deep", maxExpressionDepth)
	}
	node.Type, err = columnar.ParseType(e.GetType())
	if err != nil {
		return node, err
	}
	switch kind := e.GetKind().(type) {
	case *hivepb.Expression_Column:
		node.Column = int(kind.Column)
		if node.Column >= 0 {
			return node, nil
		}
	case *hivepb.Expression_Awaited:
		node.Function, node.Column = Awaited, int(kind.Awaited)
		return node, nil
	case *hivepb.Expression_Constant:
		value, ok := constantValue(kind.Constant, node.Type)
		if !ok {
			return node, fmt.Errorf("a constant is not of its type, %v", node.Type)
		}
		node.Constant = &value
		return node, nil
	case *hivepb.Expression_Call:
		node.Function = kind.Call.GetFunction()
		node.Args = make([]expr.Node, len(kind.Call.GetArgs()))
		for i, arg := range kind.Call.GetArgs() {
			node.Args[i], err = nodeAt(arg, depth+1)
			if err != nil {
				return node, err
			}
		}
		if node.Function != "" {
			return node, nil
		}
	}
	return node, errors.New("an expression is no column, constant or call")
}

func constantValue(c *hivepb.Constant, t columnar.Type) (columnar.Value, bool) {
	layout := t.Kind.Layout()
	switch value := c.GetValue().(type) {
	case *hivepb.Constant_Integer:
		return columnar.Value{Int: decimal.From(value.Integer)}, layout == columnar.InInts && t.Kind != columnar.Void
	case *hivepb.Constant_FloatBits:
		return columnar.Value{Float: math.Float64frombits(uint64(value.FloatBits))}, layout == columnar.InFloats
	case *hivepb.Constant_Text:
		return columnar.Value{String: string(value.Text)}, layout == columnar.InStrings && !t.Kind.IsNested()
	case *hivepb.Constant_Digits:
		number, ok := new(big.Int).SetString(value.Digits, 10)
		if !ok || layout != columnar.InWide {
			return columnar.Value{}, false
		}
		digits, ok := decimal.FromBig(number)
		return columnar.Value{Int: digits}, ok && (t.Kind != columnar.Decimal || digits.Fits(t.Precision))
	}
	return columnar.Value{Null: true}, true
}
