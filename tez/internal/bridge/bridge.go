// Package bridge lets teztest run a processor as the container does, without
// package tez exporting the means.
package bridge

import "github.com/tezling/tezling/child/ipo"

// Field describes one of a processor's inputs or outputs.
type Field struct {
	Pointer         any
	Name            string // also that of its edge
	Schema          ipo.Schema
	Output, Grouped bool
}

// Construct returns the twin of a copy of a processor, made from its parameters,
// and the fields of the original. Package tez sets it.
var Construct func(processor any, c *ipo.Context) (ipo.Processor, []Field, error)
