package tez

import (
	"fmt"
	"os"
	"sync"

	"github.com/tezling/tezling/internal/container/launch"
)

var registered struct {
	sync.Mutex
	types registry
}

// Init registers the types of the program's processors, choosers, combiners,
// partitioners and custom sources and sinks, each under a name such as
// "main.Tokenize". Only the types of the values count. Call it first in main, with
// all of them: when the program was started as a task's container, Init runs tasks
// and never returns.
//
// It panics if a type is none of these, or has a field that cannot work.
func Init(values ...any) {
	registered.Lock()
	types, err := registered.types.with(values)
	if err == nil {
		registered.types = types
	}
	registered.Unlock()
	if err != nil {
		panic(fmt.Errorf("tez.Init: %w", err))
	}
	if os.Getenv("CONTAINER_ID") != "" { // elsewhere, the arguments are the user's
		launch.RunIfContainer(types.catalog())
	}
}

// checkRegistered returns an error if a container would not know a value's type.
func checkRegistered(v any) error {
	value, err := structOf(v)
	if err == nil && currentRegistry()[className(v)] != value.Type() {
		err = fmt.Errorf("%s is not registered; pass new(%s) to tez.Init", className(v), value.Type().Name())
	}
	return err
}

func currentRegistry() registry {
	registered.Lock()
	defer registered.Unlock()
	return registered.types
}
