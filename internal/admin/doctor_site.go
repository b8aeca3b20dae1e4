package admin

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tezling/tezling/internal/site/findings"
)

// ownKeys are the settings that a user may give. A test keeps these two lists in
// step with the source.
var ownKeys = []string{
	"tezling.assess.dir",
	"tezling.assess.text",
	"tezling.enabled",
	"tezling.jvm.vertices",
	"tezling.mapreduce.classic",
	"tezling.max.native.attempts",
	"tezling.memory.limit",
	"tezling.memory.log.interval",
	"tezling.profile",
	"tezling.strict",
	"tezling.threads",
}

// payloadKeys are those by which tezling's client, or its hook in Hive, instructs its tasks.
var payloadKeys = []string{
	"tezling.combiner.parameters",
	"tezling.hive.plan.",
	"tezling.input.reader",
	"tezling.mapreduce.own-client",
	"tezling.partitioner.parameters",
	"tezling.partitioner.shape",
	"tezling.table",
}

func (s *Site) checkSiteFiles() []findings.Finding {
	const check = "site"
	var read []string
	var warnings []findings.Finding
	for _, file := range s.Config.SiteFiles() {
		read = append(read, file.Path)
		read = append(read, file.Includes...)
		for _, other := range file.Shadowed {
			warnings = append(warnings, findings.Warn(check, fmt.Sprintf("%s is not read, because %s comes first", other, file.Path),
				"keep one of the two, or make them the same"))
		}
	}
	return append([]findings.Finding{findings.Pass(check, "read "+strings.Join(read, ", "))}, warnings...)
}

func (s *Site) checkKeys() (found []findings.Finding) {
	for _, key := range slices.Sorted(maps.Keys(maps.Collect(s.Config.Raw()))) {
		known := slices.Contains(ownKeys, key) || slices.Contains(payloadKeys, key)
		if !known && strings.HasPrefix(strings.ToLower(key), "tezling.") {
			found = append(found, findings.Warn("settings", key+" is not a setting of this tezling, so it has no effect",
				"remove it, or write one of "+strings.Join(ownKeys, ", ")))
		}
	}
	return found
}
