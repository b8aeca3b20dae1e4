// Package expr evaluates Hive's expressions on batches, with Hive's nulls, overflow and rounding.
//
// A function is a kernel: a loop over rows whose arguments are not NULL. The executors in call.go and
// predicate.go handle NULLs, constants and dictionaries for all of them. To add a function, write its
// signatures and its kernel in a file, give it a line in table.go and a script in testdata, and run
// go generate for the hook's allow-list.
package expr

import (
	"github.com/tezling/tezling/internal/columnar"
	"github.com/tezling/tezling/internal/columnar/literal"
)

// Node is an expression as Hive planned it: a call if it names a function, or else a constant if it
// has one, or else a column.
type Node struct {
	Type     columnar.Type
	Function string // the Java class that implements it
	Args     []Node
	Constant *columnar.Value
	Column   int
}

// Mode says which of Hive's two engines would have evaluated an expression. They differ in places.
type Mode struct {
	Vectorized bool
	// Zone is the id of the session's time zone, and JVMZone that of the task's JVM. Empty means UTC.
	Zone, JVMZone string
	ClientZone    string // of the JVM that planned the query
	Style         literal.Style
	// JulianFields has year, month and day go by the Julian calendar before 1582.
	JulianFields bool
	// LikeWithinLines keeps the row engine's wildcards from taking the end of a line, unless they only stand at a pattern's ends.
	LikeWithinLines bool
}

// hasOneZone reports whether it does not matter which of the zones Hive takes. For instants, that depends on the operator.
func (m Mode) hasOneZone() bool {
	return m.Zone == m.JVMZone && m.Zone == m.ClientZone && isZone(m.Zone)
}

// Expr is a compiled expression. It belongs to one goroutine.
type Expr interface {
	// Eval returns a vector that is filled at least for rows, which are some of the batch's. It
	// lasts until the next call, and may be one of the batch's own.
	//
	// Hive's vectorized engine computes every integer in 64 bits and every FLOAT as a DOUBLE, and
	// narrows them only when they leave the vertex. So in that mode a value may lie outside its
	// type, and whoever writes it out must narrow it, as a Go conversion does.
	Eval(batch *columnar.Batch, rows []columnar.Row) (*columnar.Vector, error)
}

// Filter is a compiled condition. It belongs to one goroutine.
type Filter interface {
	// Apply drops from the batch the rows for which the condition is false or NULL. It drops them
	// after each term of an AND, so that later terms' columns are filled for fewer rows.
	Apply(batch *columnar.Batch) error
}
