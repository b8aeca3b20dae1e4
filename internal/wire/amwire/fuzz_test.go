package amwire

import (
	"reflect"
	"testing"

	"github.com/tezling/tezling/child/ipo"
	"github.com/tezling/tezling/internal/base/writable"
)

func sampleEvents(f *testing.F) []Event {
	moved, err := EncodeForTask(ipo.CompositeDataMovement{Count: 2, Payload: []byte("p")})
	if err != nil {
		f.Fatal(err)
	}
	moved.To = &Endpoint{Vertex: "v", Edge: "e", Attempt: ipo.AttemptID{App: 1}}
	counters := &Counters{Ordinals{1: 2}, map[string]Ordinals{"HDFS": {0: 300}}, map[string]map[string]int64{"g": {"n": -1}}}
	return []Event{moved, {Type: StatusUpdate, Body: AppendStatus(nil, Status{Counters: counters, Statistics: []Statistic{{"in", 1, 2}}})}}
}

// fuzzRoundTrip checks that whatever decodes survives being encoded again.
func fuzzRoundTrip[T any](f *testing.F, seed T, write func([]byte, T) []byte, read func(*writable.Decoder) T) {
	f.Add(write(nil, seed))
	f.Fuzz(func(t *testing.T, b []byte) {
		d := writable.NewDecoder(b)
		if first := read(d); d.Err() == nil {
			d = writable.NewDecoder(write(nil, first))
			if second := read(d); d.Err() != nil || !reflect.DeepEqual(write(nil, first), write(nil, second)) {
				t.Errorf("%+v came back as %+v, %v", first, second, d.Err())
			}
		}
	})
}

func FuzzRequest(f *testing.F) {
	fuzzRoundTrip(f, Request{Events: sampleEvents(f), ID: 1, Container: "c"}, AppendRequest, ReadRequest)
}

func FuzzResponse(f *testing.F) {
	fuzzRoundTrip(f, Response{Events: sampleEvents(f), ID: 1}, AppendResponse, ReadResponse)
}

func FuzzEvent(f *testing.F) {
	for kind := range CustomProcessor + 2 {
		f.Add(int32(kind), sampleEvents(f)[0].Body)
	}
	f.Fuzz(func(t *testing.T, kind int32, body []byte) {
		if event, err := (Event{Type: Type(kind), Body: body}).Decode(); (event == nil) == (err == nil) {
			t.Errorf("got %v with the error %v", event, err)
		}
	})
}
