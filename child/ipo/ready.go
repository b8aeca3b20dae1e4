package ipo

import (
	"context"
	"errors"
	"reflect"
)

// AwaitAny waits until one of some started inputs is ready, and returns it.
func AwaitAny(ctx context.Context, inputs ...*Source) (*Source, error) {
	if len(inputs) == 0 {
		return nil, errors.New("there is no input to wait for")
	}
	cases := []reflect.SelectCase{{Dir: reflect.SelectRecv, Chan: reflect.ValueOf(ctx.Done())}}
	for _, in := range inputs {
		cases = append(cases, reflect.SelectCase{Dir: reflect.SelectRecv, Chan: reflect.ValueOf(in.Ready)})
	}
	if chosen, _, _ := reflect.Select(cases); chosen > 0 {
		return inputs[chosen-1], nil
	}
	return nil, context.Cause(ctx)
}

// AwaitAll waits until all of some started inputs are ready.
func AwaitAll(ctx context.Context, inputs ...*Source) error {
	for _, in := range inputs {
		if _, err := AwaitAny(ctx, in); err != nil {
			return err
		}
	}
	return nil
}
