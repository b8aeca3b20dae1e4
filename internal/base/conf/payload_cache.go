package conf

import (
	"bytes"
	"slices"
	"sync"
	"weak"
)

// decoded is the settings of a payload. They never change.
type decoded struct {
	payload []byte
	pairs   map[string]string
}

// lately finds a payload that has been decoded already, for as long as a Conf has it or no collection has
// run. Each of Hive's has thousands of settings, and a task would decode it twice.
var lately struct {
	sync.Mutex
	all [8]weak.Pointer[decoded]
	at  int
}

func recall(payload []byte) *decoded {
	lately.Lock()
	defer lately.Unlock()
	for _, pointer := range lately.all {
		if d := pointer.Value(); d != nil && bytes.Equal(d.payload, payload) {
			return d
		}
	}
	return nil
}

func remember(payload []byte, pairs map[string]string) *decoded {
	d := &decoded{slices.Clone(payload), pairs}
	lately.Lock()
	defer lately.Unlock()
	lately.all[lately.at] = weak.Make(d)
	lately.at = (lately.at + 1) % len(lately.all)
	return d
}
