package tez

import (
	"reflect"

	"github.com/tezling/tezling/child/ipo"
)

// FieldInfo describes one of a processor's inputs or outputs. It is exported only for
// wiring, with [NewTwin].
type FieldInfo struct {
	Pointer         any    // to the field
	Name            string // also that of its edge
	Schema          ipo.Schema
	Output, Grouped bool
}

// NewTwin returns what a container would run for a copy of a processor, made from its
// parameters, and the fields of the original. It is exported only for wiring package teztest.
func NewTwin(p Processor, c *ipo.Context) (_ ipo.Processor, described []FieldInfo, err error) {
	fields, err := fieldsOf(p)
	if err != nil {
		return nil, nil, err
	}
	edges := make(map[string][]string)
	for _, f := range fields {
		schema, _ := f.schema() // fieldsOf has accepted it
		edges[f.name] = []string{f.name}
		described = append(described, FieldInfo{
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
