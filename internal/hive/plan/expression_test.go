package plan

import (
	"reflect"
	"strings"
	"testing"

	"google.golang.org/protobuf/encoding/prototext"

	"github.com/tezling/tezling/internal/columnar"
	"github.com/tezling/tezling/internal/columnar/decimal"
	"github.com/tezling/tezling/internal/sql/expr"
	"github.com/tezling/tezling/internal/wire/pb/hivepb"
)

func nodeOfText(t *testing.T, text string) (expr.Node, error) {
	var e hivepb.Expression
	err := prototext.Unmarshal([]byte(text), &e)
	if err != nil {
		t.Fatal(err)
	}
	return Node(&e)
}

func TestNode(t *testing.T) {
	got, err := nodeOfText(t, `type:"boolean" call{function:"F"
		args{type:"int" column:3} args{type:"decimal(3,2)" constant{digits:"-125"}} args{type:"void" constant{}}}`)
	want := expr.Node{Type: columnar.Type{Kind: columnar.Boolean}, Function: "F", Args: []expr.Node{
		{Type: columnar.Type{Kind: columnar.Int}, Column: 3},
		{Type: columnar.Type{Kind: columnar.Decimal, Precision: 3, Scale: 2}, Constant: &columnar.Value{Int: decimal.From(-125)}},
		{Constant: &columnar.Value{Null: true}},
	}}
	if err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v and %v, want %+v", got, err, want)
	}
}

func TestNodeRefusesNonsense(t *testing.T) {
	for _, text := range []string{
		`type:"int"`,
		`type:"uniontype<int>" column:0`,
		`type:"int" column:-1`,
		`type:"int" call{}`,
		`type:"int" constant{text:"1"}`,
		`type:"decimal(2,0)" constant{digits:"100"}`,
		`type:"timestamp" constant{digits:"x"}`,
		strings.Repeat(`type:"int" call{function:"F" args{`, maxExpressionDepth) + `type:"int" column:0` + strings.Repeat("}}", maxExpressionDepth),
	} {
		_, err := nodeOfText(t, text)
		if err == nil {
			t.Errorf("%.60s is taken", text)
		}
	}
}
