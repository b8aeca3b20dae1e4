package hive

import (
	"testing"

	"google.golang.org/protobuf/encoding/prototext"

	"github.com/tezling/tezling/internal/wire/pb/hivepb"
)

func TestOnlyPlainJoinsSpareANullTest(t *testing.T) {
	const call = `{call{function:"f" args{column:1}}}`
	join := func(fields, below string) string { return `children{hash_join{join{` + fields + `}} ` + below + `}` }
	onOne, onZero := join(`probe_keys{column:1}`, ""), join(`probe_keys{column:0}`, "")
	for children, want := range map[string]bool{
		onOne:         true,
		onZero:        false,
		onOne + onOne: false,
		`children{select{all:true} ` + onOne + `}`:                                           true,
		`children{select{columns{column:1}} ` + onZero + `}`:                                 true,
		`children{select{columns{column:1} columns{column:0}} ` + onOne + `}`:                false,
		`children{select{columns{column:1} columns` + call + `} ` + onZero + `}`:             false,
		`children{limit{count:1} ` + onOne + `}`:                                             false,
		join(`kind:SEMI probe_keys{column:1}`, ""):                                           true,
		join(`kind:OUTER probe_keys{column:1}`, ""):                                          false,
		join(`kind:ANTI probe_keys{column:1}`, ""):                                           false,
		join(`probe_keys{column:1} null_safe:true`, ""):                                      false,
		join(`probe_keys{column:1} probe_keys`+call, ""):                                     false,
		join(`probe_keys{column:1} probe_filter`+call, ""):                                   false,
		join(`probe_keys{column:0} outputs{value{column:1}}`, onZero):                        true,
		join(`probe_keys{column:0} outputs{of_build:true value{column:1}}`, onZero):          false,
		join(`probe_keys{column:0} outputs{value{column:1}} residuals`+call, onZero):         false,
		join(`probe_keys{column:0} outputs{value{column:1}} outputs{value`+call+`}`, onZero): false,
	} {
		var filter hivepb.Operator
		if err := prototext.Unmarshal([]byte(children), &filter); err != nil {
			t.Fatal(err)
		}
		if _, got := joinDropsNulls(&filter, 1); got != want {
			t.Errorf("%s: got %v", children, got)
		}
	}
}
