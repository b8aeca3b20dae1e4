package mapred

import (
	"fmt"
	"strings"

	"github.com/tezling/tezling/child/ipo"
	"github.com/tezling/tezling/internal/base/conf"
)

// newTask reads the job's settings from a part's payload. As in Java, nothing of
// the container's own files shows through.
func newTask(c *ipo.Context, role Role) (*Task, error) {
	site := conf.Over(c.Config)
	job, err := conf.WithPayload(site.Empty(), c.Payload)
	if err != nil {
		return nil, fmt.Errorf("decoding the job's settings: %w", err)
	}
	t := &Task{Context: c, Conf: job, Role: role}
	if job.Bool("mapred.mapper.new-api", false) { // Tez asks this of reducers too
		t.API = NewAPI
	}
	const classic = "tezling.mapreduce.classic"
	t.Classic = job.Bool(classic, site.Bool(classic, false))
	if err := t.checkFeatures(); err != nil {
		return nil, err
	}
	return t, job.Err()
}

// checkFeatures leaves to Java the jobs that ask for what only it can do.
func (t *Task) checkFeatures() error {
	if t.Role == Combining {
		return nil
	}
	if t.Conf.Bool("mapreduce.task.profile", false) {
		return ipo.Unsupportedf(ipo.ReasonSetting, "mapreduce.task.profile asks for a profile of the JVM")
	}
	skipping := "mapreduce.reduce.skip.maxgroups"
	if t.Role == Mapping {
		skipping = "mapreduce.map.skip.maxrecords"
		const updates = "tez.mrreader.config.update.properties"
		if t.API == OldAPI && t.Conf.Trimmed(updates, "") != "" {
			return ipo.Unsupportedf(ipo.ReasonSetting, "%s asks for settings from Java's record reader", updates)
		}
	}
	if t.Conf.Int64(skipping, 0) > 0 {
		return ipo.Unsupportedf(ipo.ReasonSetting, "%s switches on the skipping of bad records", skipping)
	}
	return nil
}

// warnOfIgnoredSettings names the settings of this stage that the AM does not read.
func (t *Task) warnOfIgnoredSettings() {
	stage := "mapreduce.reduce."
	if t.Role == Mapping {
		stage = "mapreduce.map."
	}
	for _, s := range []struct{ name, usual, instead string }{
		{"maxattempts", "4", "tez.am.task.max.failed.attempts"},
		{"failures.maxpercent", "0", "tez.vertex.failures.maxpercent"},
	} {
		applied := conf.Over(t.Config).Trimmed(s.instead, "")
		if value := strings.TrimSpace(t.Conf.Get(stage+s.name, "")); value != "" && value != s.usual && value != applied {
			t.Log.Warn(fmt.Sprintf("Tez ignores %s%s=%s; set %s instead", stage, s.name, value, s.instead))
		}
	}
}
