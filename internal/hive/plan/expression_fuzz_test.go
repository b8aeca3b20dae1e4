package plan

import (
	"errors"
	"slices"
	"testing"

	"google.golang.org/protobuf/encoding/prototext"

	"github.com/tezling/tezling/internal/base/memory"
	"github.com/tezling/tezling/internal/columnar"
	"github.com/tezling/tezling/internal/columnar/decimal"
	"github.com/tezling/tezling/internal/sql/expr"
	"github.com/tezling/tezling/internal/wire/pb/hivepb"
)

// FuzzNode wants whatever is decoded to be refused with a reason, or to run and give its type.
func FuzzNode(f *testing.F) {
	const call = `call{function:"org.apache.hadoop.hive.ql.udf.`
	for _, text := range []string{
		`type:"decimal(9,3)" ` + call + `generic.GenericUDFOPMultiply" args{type:"decimal(5,2)" column:0} args{type:"decimal(3,1)" constant{digits:"-125"}}}`,
		`type:"decimal(24,10)" ` + call + `generic.GenericUDFOPDivide" args{type:"decimal(38,2)" column:0} args{type:"int" column:1}}`,
		`type:"decimal(5,1)" ` + call + `generic.GenericUDFRound" args{type:"decimal(5,2)" column:0} args{type:"int" constant{integer:1}}}`,
		`type:"boolean" ` + call + `generic.GenericUDFIn" args{type:"double" column:0} args{type:"double" constant{float_bits:1}}}`,
		`type:"boolean" ` + call + `UDFLike" args{type:"char(3)" column:0} args{type:"string" constant{text:"%a_"}}}`,
		`type:"string" ` + call + `UDFSubstr" args{type:"string" column:0} args{type:"int" constant{integer:-2}} args{type:"int" column:1}}`,
		`type:"date" ` + call + `generic.GenericUDFOPPlus" args{type:"date" column:0} args{type:"interval_year_month" constant{integer:13}}}`,
		`type:"timestamp" ` + call + `generic.GenericUDFCoalesce" args{type:"void" constant{}} args{type:"timestamp" constant{digits:"1000"}}}`,
	} {
		f.Add(text, false)
		f.Add(text, true)
	}
	f.Fuzz(func(t *testing.T, text string, vectorized bool) {
		var exported hivepb.Expression
		err := prototext.Unmarshal([]byte(text), &exported)
		if err != nil {
			return
		}
		node, err := Node(&exported)
		if err != nil {
			return
		}
		store := columnar.NewStore(memory.Unlimited())
		defer store.Close()
		batch := &columnar.Batch{Rows: slices.Clone(columnar.FirstRows(2))}
		bindColumns(&node, batch, store)
		compiled, err := expr.Compile(node, expr.Mode{Vectorized: vectorized}, store)
		if err != nil {
			var refusal *expr.NoTwinError
			if !errors.As(err, &refusal) {
				t.Errorf("the error is no refusal: %v", err)
			}
			return
		}
		v, err := compiled.Eval(batch, batch.Rows)
		if err != nil || v.Type != node.Type {
			t.Errorf("got %+v, %v, want a vector of %v", v, err, node.Type)
		}
	})
}

// bindColumns gives each reference to a column a vector of its type, with a value and a NULL.
func bindColumns(node *expr.Node, batch *columnar.Batch, store *columnar.Store) {
	for i := range node.Args {
		bindColumns(&node.Args[i], batch, store)
	}
	if node.Function != "" || node.Constant != nil {
		return
	}
	v := store.Vector(node.Type)
	v.Set(0, columnar.Value{Int: decimal.From(1), Float: 1, String: "1"})
	v.SetNull(1)
	node.Column = len(batch.Columns)
	batch.Columns = append(batch.Columns, &columnar.Lazy{Fill: func([]columnar.Row) *columnar.Vector { return v }})
}
