package tez

import (
	"reflect"

	"github.com/tezling/tezling/child/ipo"
	"github.com/tezling/tezling/tez/internal/bridge"
)

func init() { bridge.Construct = constructForTest }

func constructForTest(p any, c *ipo.Context) (_ ipo.Processor, described []bridge.Field, err error) {
	fields, err := fieldsOf(p)
	if err != nil {
		return nil, nil, err
	}
	edges := make(map[string][]string)
	for _, f := range fields {
		schema, _ := f.schema() // fieldsOf has accepted it
		edges[f.name] = []string{f.name}
		described = append(described, bridge.Field{
			Pointer: f.field, Name: f.name, Schema: schema,
			Output: f.kind() == outField, Grouped: f.kind() == groupsField || f.kind() == sortedGroupsField,
		})
	}
	if c.Payload, err = payloadOf(p, edges); err != nil {
		return nil, nil, err
	}
	twin, err := processorTwin(reflect.Indirect(reflect.ValueOf(p)).Type())(c)
	return twin, described, err
}
