package expr_test

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/tezling/tezling/internal/columnar"
	"github.com/tezling/tezling/internal/columnar/decimal"
	"github.com/tezling/tezling/internal/sql/expr"
	"github.com/tezling/tezling/internal/testkit/hivecases"
)

var plainTable = hivecases.Table{
	{Name: "i", Type: columnar.Type{Kind: columnar.Int}},
	{Name: "j", Type: columnar.Type{Kind: columnar.Int}},
	{Name: "d", Type: columnar.Type{Kind: columnar.Decimal, Precision: 12, Scale: 2}},
	{Name: "da", Type: columnar.Type{Kind: columnar.Date}},
	{Name: "s", Type: columnar.Type{Kind: columnar.String}},
	{Name: "coded", Type: columnar.Type{Kind: columnar.String}},
}

// plainBatch has ordinary values: numbers below 10,000, and texts of six words.
func plainBatch() *columnar.Batch {
	random := rand.New(rand.NewPCG(1, 2))
	words := strings.Fields("slyly special final requests deposits above the quick pending")
	dictionary := &columnar.Dictionary{Size: len(words)}
	batch := &columnar.Batch{Rows: columnar.FirstRows(columnar.BatchSize)}
	for _, column := range plainTable {
		v := newStore().Vector(column.Type)
		for _, row := range batch.Rows {
			value := columnar.Value{Int: decimal.From(1 + random.Int64N(9999))}
			for range 6 {
				value.String += words[random.IntN(len(words))] + " "
			}
			if column.Name == "coded" {
				v.Dictionary, v.Codes[row] = dictionary, uint32(random.IntN(len(words)))
				value.String = words[v.Codes[row]]
			}
			v.Set(row, value)
		}
		batch.Columns = append(batch.Columns, &columnar.Lazy{Filled: v})
	}
	return batch
}

var workloads = []struct{ name, tree string }{
	{"less", `GenericUDFOPLessThan:boolean(i, j)`},
	{"between", `GenericUDFBetween:boolean(boolean"false", d, decimal(2,0)"20", decimal(2,0)"70")`},
	{"date as timestamp", `GenericUDFOPLessThan:boolean(GenericUDFTimestamp:timestamp(da), timestamp"1985-01-01 00:00:00")`},
	{"in", `GenericUDFIn:boolean(i, int"49", int"14", int"2300", int"45")`},
	{"in by codes", `GenericUDFIn:boolean(coded, string"final", string"the")`},
	{"equal strings", `GenericUDFOPEqual:boolean(s, string"final")`},
	{"like", `UDFLike:boolean(s, string"%special%requests%")`},
	{"or", `GenericUDFOPOr:boolean(GenericUDFOPLessThan:boolean(i, j), GenericUDFOPEqual:boolean(coded, string"the"))`},
	{"product", `GenericUDFOPMultiply:decimal(26,4)(d, GenericUDFOPMinus:decimal(13,2)(decimal(1,0)"1", d))`},
	{"quotient", `GenericUDFOPDivide:decimal(23,13)(d, i)`},
	{"if", `GenericUDFIf:decimal(12,2)(GenericUDFOPLessThan:boolean(i, j), d, int"0")`},
	{"year", `UDFYear:int(da)`},
	{"substr", `UDFSubstr:string(s, int"1", int"2")`},
	{"concat", `GenericUDFConcat:string(s, coded)`},
}

// step returns a function that runs a tree on one batch, as a filter if it is a condition.
func step(tree string) func() {
	node, batch, mode := must(plainTable.ParseTree(tree)), plainBatch(), expr.Mode{Vectorized: true}
	if node.Type.Kind != columnar.Boolean {
		compiled := must(expr.Compile(node, mode, newStore()))
		return func() { must(compiled.Eval(batch, batch.Rows)) }
	}
	filter := must(expr.CompileFilter(node, mode, newStore()))
	return func() {
		batch.Rows = columnar.FirstRows(columnar.BatchSize)
		must(0, filter.Apply(batch))
	}
}

func TestBatchesAllocateNothing(t *testing.T) {
	for _, w := range workloads {
		run := step(w.tree)
		run()
		allocations := testing.AllocsPerRun(5, run)
		if allocations > 0 {
			t.Errorf("%s allocates %v times a batch", w.name, allocations)
		}
	}
}

func BenchmarkExpressions(b *testing.B) {
	for _, w := range workloads {
		b.Run(w.name, func(b *testing.B) {
			run := step(w.tree)
			for b.Loop() {
				run()
			}
			b.ReportMetric(float64(b.Elapsed())/float64(b.N)/columnar.BatchSize, "ns/row")
		})
	}
}
