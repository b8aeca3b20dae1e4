package conf

import (
	_ "embed"
	"iter"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/tezling/tezling/internal/base/javalang"
)

//go:embed deprecated.txt
var deprecatedTable string

// renamed maps each deprecated key to its current name, which is never itself
// deprecated.
var renamed = sync.OnceValue(func() map[string]string {
	names := make(map[string]string, strings.Count(deprecatedTable, "\n"))
	for line := range strings.Lines(deprecatedTable) {
		if old, current, ok := strings.Cut(javalang.Trim(line), " "); ok && old != "#" {
			names[old] = current
		}
	}
	return names
})

func currentName(key string) string {
	if name, ok := renamed()[key]; ok {
		return name
	}
	return key
}

// oldNamesFirst orders the keys so that, set one by one, current names win.
func oldNamesFirst(pairs map[string]string) []string {
	var old, current []string
	for _, key := range slices.Sorted(maps.Keys(pairs)) {
		if currentName(key) != key {
			old = append(old, key)
		} else {
			current = append(current, key)
		}
	}
	return append(old, current...)
}

// OldNames yields every deprecated key, in no particular order.
func OldNames() iter.Seq[string] { return maps.Keys(renamed()) }
