package child

import (
	"regexp"

	"github.com/tezling/tezling/child/ipo"
	"github.com/tezling/tezling/umbilical"
)

func (a *attempt) sumCounters() *ipo.Counters {
	sums := new(ipo.Counters)
	for _, p := range a.parts {
		for c := range p.context.Counters.All() {
			value := c.Value()
			sums.Get(c.Group(), c.Name()).Add(value)
			if a.meter.perIO && p.id.Role != umbilical.Processor && c.Group() != ipo.FileSystemCounters && c.Group() != ipo.TezlingCounters {
				sums.Get(p.ownGroup(c.Group()), c.Name()).Add(value)
			}
		}
	}
	return sums
}

// ownGroup returns the name that a group has for this input or output alone.
func (p *part) ownGroup(group string) string {
	if group == ipo.TaskCounters {
		group = "TaskCounter"
	}
	role := "_INPUT_"
	if p.id.Role == umbilical.Output {
		role = "_OUTPUT_"
	}
	return group + "_" + cleanName(p.context.VertexName) + role + cleanName(p.id.Edge)
}

var notInWord = regexp.MustCompile(`\W`)

// cleanName makes a vertex's name fit for a counter group, as Tez does.
func cleanName(name string) string {
	name = notInWord.ReplaceAllString(name, "_")
	return name[:min(len(name), 40)]
}
