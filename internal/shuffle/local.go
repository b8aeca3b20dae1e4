package shuffle

import (
	"github.com/tezling/tezling/child/ipo"
	"github.com/tezling/tezling/internal/shuffle/fetch"
)

// InProcess returns the service of containers that share their local
// directories, and so need no network.
func InProcess() Service {
	return Service{Port: func(string) (int, error) { return fetch.NoService, nil }}
}

// NoOutput returns the event with which an AM stands in for a task whose failure
// it tolerates.
func NoOutput(partitions int) ipo.CompositeDataMovement {
	a := announcer{partitions: partitions}
	return ipo.CompositeDataMovement{Count: partitions, Payload: marshalPayload(a.nothing())}
}
