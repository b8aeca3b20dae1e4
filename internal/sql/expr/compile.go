package expr

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tezling/tezling/internal/columnar"
)

// NoTwinError says why an expression cannot run in Go. It holds no value from the query.
type NoTwinError struct {
	Function string // the name in SQL, or the Java class if the function has no twin at all
	Args     []columnar.Type
	// TypesAtFault says that the function has a twin, but not for such arguments in this mode.
	TypesAtFault bool
	Zone         string // the session's time zone, if that is at fault
}

func (e *NoTwinError) Error() string {
	if e.Zone != "" {
		return fmt.Sprintf("the function %s has no twin in the time zone %s", e.Function, e.Zone)
	}
	names := make([]string, 0, len(e.Args))
	for _, t := range e.Args {
		names = append(names, t.String())
	}
	// The list of an IN may have thousands of one type.
	if len(names) > 4 {
		names = slices.Compact(names)
	}
	return fmt.Sprintf("the function %s has no twin for (%s)", e.Function, strings.Join(names, ", "))
}

// Compile prepares an expression. Its error is a [*NoTwinError].
func Compile(node Node, mode Mode, store *columnar.Store) (Expr, error) {
	compiled, err := compiler{Mode: mode, store: store}.compile(node)
	return compiled.Expr, err
}

// CompileFilter prepares a condition. Its error is a [*NoTwinError].
func CompileFilter(node Node, mode Mode, store *columnar.Store) (Filter, error) {
	if node.Type.Kind != columnar.Boolean && node.Type.Kind != columnar.Void {
		return nil, &NoTwinError{Function: "where", Args: []columnar.Type{node.Type}, TypesAtFault: true}
	}
	c := compiler{Mode: mode, store: store, filtering: true}
	var terms filter
	for _, term := range nullTestsLast(conjuncts(node)) {
		compiled, err := c.compile(term)
		if err != nil {
			return nil, err
		}
		terms = append(terms, c.picker(compiled))
	}
	return terms, nil
}

func conjuncts(node Node) (terms []Node) {
	if node.Function != generic+"OPAnd" || !connective(nil)[0].fits(node, Mode{}) {
		return []Node{node}
	}
	for _, arg := range node.Args {
		terms = append(terms, conjuncts(arg)...)
	}
	return terms
}

// nullTestsLast delays the tests that Hive adds for the keys of joins. They seldom drop a row, and
// would have their columns decoded for rows that other terms drop.
func nullTestsLast(terms []Node) []Node {
	if slices.ContainsFunc(terms, mayFail) {
		return terms
	}
	isNullTest := func(term Node) int { return columnar.OneIf(term.Function == generic+"OPNotNull") }
	slices.SortStableFunc(terms, func(a, b Node) int { return isNullTest(a) - isNullTest(b) })
	return terms
}

// WithoutNullTests returns a filter's condition less its terms IS NOT NULL on some columns. It returns false if no term is left.
func WithoutNullTests(condition Node, unneeded func(column int) bool) (Node, bool) {
	if mayFail(condition) {
		return condition, true
	}
	all := conjuncts(condition)
	terms := slices.DeleteFunc(slices.Clone(all), func(term Node) bool {
		isTest := term.Function == generic+"OPNotNull" && len(term.Args) == 1
		return isTest && term.Args[0].Function == "" && term.Args[0].Constant == nil && unneeded(term.Args[0].Column)
	})
	switch {
	case len(terms) == len(all):
		return condition, true
	case len(terms) == 0:
		return Node{}, false
	case len(terms) == 1:
		return terms[0], true
	}
	condition.Args = terms
	return condition, true
}

func mayFail(node Node) bool {
	fails := func(s Signature) bool { return s.fails }
	return slices.ContainsFunc(byClass[node.Function].Signatures, fails) || slices.ContainsFunc(node.Args, mayFail)
}

// skipsWhatMayFail reports whether Hive may leave out an argument on which the twin could fail.
func skipsWhatMayFail(call Node) bool {
	always, isLazy := alwaysComputed[call.Function]
	return isLazy && slices.ContainsFunc(call.Args[min(always, len(call.Args)):], mayFail)
}

// alwaysComputed says how many of their first arguments some functions compute for every row in Hive. Their twins compute all.
var alwaysComputed = map[string]int{generic + "Elt": 1, generic + "Field": 1, generic + "Between": 3}

type filter []picker

func (f filter) Apply(batch *columnar.Batch) error {
	for _, term := range f {
		if len(batch.Rows) == 0 {
			break
		}
		rows, err := term.pick(batch, batch.Rows)
		if err != nil {
			return err
		}
		batch.Rows = rows
	}
	return nil
}

type compiler struct {
	Mode
	store *columnar.Store
	// filtering says that only AND and OR lie between a call and the top of a filter.
	filtering bool
}

// operand is a compiled argument.
type operand struct {
	Expr
	columnar.Type
	value *columnar.Value // of a constant
}

func (c compiler) compile(node Node) (operand, error) {
	if node.isConstant() {
		return c.constant(node.Type, *node.Constant), nil
	}
	if node.isColumn() {
		return operand{Expr: column(node.Column), Type: node.Type}, nil
	}
	if node.Function == Within || node.Function == InBloom {
		return c.semijoin(node)
	}
	if node.Function == Stored && len(node.Args) == 1 {
		return c.stored(node)
	}
	signature, err := resolve(node, c.Mode)
	if err != nil {
		return operand{}, err
	}
	inner := c
	inner.filtering = c.filtering && (node.Function == generic+"OPAnd" || node.Function == generic+"OPOr")
	args := make([]operand, len(node.Args))
	for i, arg := range node.Args {
		args[i], err = inner.compile(arg)
		if err != nil {
			return operand{}, err
		}
	}
	return operand{Expr: signature.build(c, node.Type, args), Type: node.Type}, nil
}

func resolve(call Node, mode Mode) (Signature, error) {
	refusal := &NoTwinError{Function: call.Function}
	if function, known := byClass[call.Function]; known {
		refusal.Function, refusal.TypesAtFault = function.Name, true
		for _, signature := range function.Signatures {
			if !signature.fits(call, mode) || skipsWhatMayFail(call) {
				continue
			}
			if signature.knowsZones(mode) {
				return signature, nil
			}
			refusal.Zone = mode.Zone
		}
	}
	for _, arg := range call.Args {
		refusal.Args = append(refusal.Args, arg.Type)
	}
	return Signature{}, refusal
}

type column int

func (c column) Eval(batch *columnar.Batch, _ []columnar.Row) (*columnar.Vector, error) {
	return batch.Vector(int(c)), nil
}

// constant makes its vector when it is first asked, which the members of an IN never are.
type constant struct {
	store  *columnar.Store
	t      columnar.Type
	value  columnar.Value
	vector *columnar.Vector
}

func (c compiler) constant(t columnar.Type, value columnar.Value) operand {
	return operand{Expr: &constant{store: c.store, t: t, value: value}, Type: t, value: &value}
}

func (c *constant) Eval(*columnar.Batch, []columnar.Row) (*columnar.Vector, error) {
	if c.vector == nil {
		c.vector = c.store.Vector(c.t)
		c.vector.Fill(c.value)
	}
	return c.vector, nil
}
