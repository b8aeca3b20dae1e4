package expr_test

import (
	"errors"
	"fmt"
	"reflect"
	"strings"
	"testing"

	"github.com/tezling/tezling/internal/columnar"
	"github.com/tezling/tezling/internal/sql/expr"
)

func TestRefusalsNameTypesAndNoValues(t *testing.T) {
	for tree, want := range map[string]string{
		`Custom:int(i, string"secret")`:                      "false: the function Custom has no twin for (int, string)",
		`UDFLike:boolean(s, string"secret\\%")`:              "true: the function like has no twin for (string, string)",
		`UDFSubstr:string(s, int"1", int"-1")`:               "true: the function substr has no twin for (string, int, int)",
		`GenericUDFOPNot:boolean(GenericUDFOPAnd:boolean())`: "true: the function and has no twin for ()",
		`GenericUDFIn:boolean(i, int"1", int"2", int"3", j)`: "true: the function in has no twin for (int)",
		`i`: "true: the function where has no twin for (int)",
	} {
		node := must(plainTable.ParseTree(tree))
		_, err := expr.CompileFilter(node, expr.Mode{Vectorized: true}, newStore())
		if node.Function == "Custom" || node.Type.Kind == columnar.String {
			_, err = expr.Compile(node, expr.Mode{Vectorized: true}, newStore())
		}
		refusal, ok := errors.AsType[*expr.NoTwinError](err)
		if !ok || fmt.Sprintf("%v: %v", refusal.TypesAtFault, refusal) != want {
			t.Errorf("%s: got %v, want %s", tree, err, want)
		}
	}
}

func TestSubqueryOfManyRowsFails(t *testing.T) {
	filter := must(expr.CompileFilter(must(plainTable.ParseTree(`GenericUDFSQCountCheck:boolean(i)`)), expr.Mode{}, newStore()))
	if filter.Apply(plainBatch()) == nil {
		t.Error("counts above 1 pass")
	}
}

func TestLaterTermsFillFewerRows(t *testing.T) {
	batch := plainBatch()
	j, filled := batch.Vector(1), 0
	batch.Columns[1] = &columnar.Lazy{Fill: func(rows []columnar.Row) *columnar.Vector {
		filled = len(rows)
		return j
	}}
	node := must(plainTable.ParseTree(`GenericUDFOPAnd:boolean(GenericUDFOPNotNull:boolean(j), GenericUDFOPLessThan:boolean(i, int"1000"))`))
	must(0, must(expr.CompileFilter(node, expr.Mode{}, newStore())).Apply(batch))
	if filled != len(batch.Rows) || filled == 0 || filled == columnar.BatchSize {
		t.Errorf("%d rows are filled, and %d pass", filled, len(batch.Rows))
	}
}

// The scripts show that conditions are safe. This shows that they say something.
func TestConditions(t *testing.T) {
	end := func(x columnar.Value) string {
		if x.Null {
			return ""
		}
		return fmt.Sprint(int64(x.Int.Lo))
	}
	for tree, want := range map[string]string{
		`GenericUDFOPLessThan:boolean(int"3", i)`:                                                         "i 3..;",
		`GenericUDFOPLessThan:boolean(i, j)`:                                                              "",
		`GenericUDFIn:boolean(UDFToLong:bigint(j), bigint"1", bigint"5")`:                                 "j 1..1 5..5;",
		`GenericUDFOPEqual:boolean(UDFToByte:tinyint(j), tinyint"1")`:                                     "",
		`GenericUDFBetween:boolean(boolean"false", d, int"1", decimal(4,3)"2.509")`:                       "d 100..250;",
		`GenericUDFBetween:boolean(boolean"true", d, int"1", int"2")`:                                     "",
		`GenericUDFOPLessThan:boolean(GenericUDFTimestamp:timestamp(da), timestamp"1970-01-03 12:00:00")`: "da ..2;",
		`GenericUDFOPOr:boolean(GenericUDFOPNull:boolean(i), GenericUDFOPEqual:boolean(i, int"7"))`:       "i NULL 7..7;",
		`GenericUDFOPOr:boolean(GenericUDFOPNull:boolean(j), GenericUDFOPEqual:boolean(i, int"7"))`:       "",
		`GenericUDFOPAnd:boolean(GenericUDFOPNotNull:boolean(j), GenericUDFOPEqual:boolean(i, int"7"))`:   "j ..;i 7..7;",
	} {
		got := ""
		for _, c := range expr.Conditions(must(plainTable.ParseTree(tree)), expr.Mode{}) {
			got += plainTable[c.Field].Name
			if c.Null {
				got += " NULL"
			}
			for _, span := range c.Spans {
				got += " " + end(span.Low) + ".." + end(span.High)
			}
			got += ";"
		}
		if got != want {
			t.Errorf("%s: got %q, want %q", tree, got, want)
		}
	}
}

func TestBetweenDrawsOneRandomNumber(t *testing.T) {
	node := must(plainTable.ParseTree(`GenericUDFBetween:boolean(boolean"false", UDFRand:double(), double"0.5", double"0.5")`))
	batch := plainBatch()
	must(0, must(expr.CompileFilter(node, expr.Mode{}, newStore())).Apply(batch))
	if len(batch.Rows) > 0 {
		t.Errorf("%d numbers are exactly a half", len(batch.Rows))
	}
}

func TestNullTestsAreDroppedOnlyWhereNothingCanFail(t *testing.T) {
	const onI, onJ, less = `GenericUDFOPNotNull:boolean(i)`, `GenericUDFOPNotNull:boolean(j)`, `GenericUDFOPLessThan:boolean(i, j)`
	and := func(terms ...string) string { return `GenericUDFOPAnd:boolean(` + strings.Join(terms, ", ") + `)` }
	failing, either := and(onJ, `GenericUDFSQCountCheck:boolean(i)`), `GenericUDFOPOr:boolean(`+onJ+`, `+less+`)`
	for tree, rest := range map[string]string{onJ: "", onI: onI, and(onJ, less): less, and(onI, onJ, less): and(onI, less), failing: failing, either: either} {
		got, needed := expr.WithoutNullTests(must(plainTable.ParseTree(tree)), func(column int) bool { return column == 1 })
		if needed != (rest != "") || needed && !reflect.DeepEqual(got, must(plainTable.ParseTree(rest))) {
			t.Errorf("%s: got %v", tree, got)
		}
	}
}
