package ipo_test

import (
	"context"
	"errors"
	"fmt"

	"github.com/tezling/tezling/child/ipo"
)

func ExampleFind() {
	var catalog ipo.Catalog
	catalog.Add("com.example.Idle", ipo.NewProcessor(func(*ipo.Context) (ipo.Processor, error) {
		return ipo.ProcessorFunc(func(context.Context, *ipo.Edges) error { return nil }), nil
	}))

	_, err := ipo.Find[ipo.NewProcessor](&catalog, "com.example.Idle")
	fmt.Println(err)
	_, err = ipo.Find[ipo.NewInput](&catalog, "com.example.Idle")
	if obstacle, ok := errors.AsType[*ipo.Unsupported](err); ok {
		fmt.Println(obstacle.Code+":", obstacle.Reason)
	}
	// Output:
	// <nil>
	// INPUT: the input com.example.Idle has no Go twin
}

func ExampleAttemptID() {
	fmt.Println(ipo.AttemptID{ClusterTime: 1700000000000, App: 12, DAG: 1, Vertex: 2, Task: 34})
	// Output: attempt_1700000000000_0012_1_02_000034_0
}
