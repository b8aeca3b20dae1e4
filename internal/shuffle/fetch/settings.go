package fetch

import (
	"strings"
	"time"

	"github.com/tezling/tezling/child/ipo"
	"github.com/tezling/tezling/internal/base/conf"
	"github.com/tezling/tezling/internal/wire/ssl"
)

const (
	shuffleKey = "tez.runtime.shuffle."
	// maxBatch keeps a request's first line within the 4 KiB that the service reads.
	maxBatch = 75
	maxQuery = 3900
	// maxUnorderedRest is short, since the AM acts on complaints only as they come.
	maxUnorderedRest = 10 * time.Second
)

// Settings are the user's choices for fetching.
type Settings struct {
	unordered      bool
	parallel       int
	batch          int
	local          bool
	keepAlive      bool
	connectTimeout time.Duration
	readTimeout    time.Duration
	failures       failurePolicy
	tls            *ssl.Client // nil for plain HTTP
}

// ReadSettings returns the settings of an input with the given number of physical
// inputs, or an [*ipo.Unsupported].
func ReadSettings(c *conf.Conf, inputs int) (Settings, error) {
	if key := shuffleKey + "fetch.testing.errors.enable"; c.Bool(key, false) {
		return Settings{}, ipo.Unsupportedf(ipo.ReasonSetting, "the Go shuffle does not support %s=true", key)
	}
	const macKey = "hadoop.security.secret-manager.key-generator.algorithm"
	if mac := c.Trimmed(macKey, "HmacSHA1"); !strings.EqualFold(mac, "HmacSHA1") {
		return Settings{}, ipo.Unsupportedf(ipo.ReasonSetting, "the Go shuffle does not support %s=%s", macKey, mac)
	}
	s := Settings{
		parallel:       max(c.Int(shuffleKey+"parallel.copies", 20), 1),
		batch:          min(max(c.Int(shuffleKey+"fetch.max.task.output.at.once", 20), 1), maxBatch),
		local:          c.Bool("tez.runtime.optimize.local.fetch", true),
		keepAlive:      c.Bool(shuffleKey+"keep-alive.enabled", true), // Java's default is false
		connectTimeout: c.IntMillis(shuffleKey+"connect.timeout", 180000),
		readTimeout:    c.IntMillis(shuffleKey+"read.timeout", 180000),
		failures: failurePolicy{
			reportAtOnce:    c.Bool(shuffleKey+"notify.readerror", true),
			reportEvery:     max(c.Int(shuffleKey+"fetch.failures.limit", 5), 1),
			maxRest:         c.IntMillis(shuffleKey+"host.penalty.time.limit", 600000),
			abortLimit:      c.Int(shuffleKey+"src-attempt.abort.limit", -1),
			perHost:         c.Int(shuffleKey+"min.failures.per.host", 4),
			hostShare:       c.Float(shuffleKey+"acceptable.host-fetch.failure.fraction", 0.2),
			failureShare:    c.Float(shuffleKey+"max.allowed.failed.fetch.fraction", 0.5),
			progressShare:   c.Float(shuffleKey+"min.required.progress.fraction", 0.5),
			stallShare:      c.Float(shuffleKey+"max.stall.time.fraction", 0.5),
			sinceCompletion: c.Bool(shuffleKey+"failed.check.since-last.completion", true),
		},
	}
	if s.failures.abortLimit < 0 {
		s.failures.abortLimit = max(15, inputs/10)
	}
	if c.Bool(shuffleKey+"ssl.enable", false) {
		var err error
		if s.tls, err = ssl.NewClient(c); err != nil {
			return Settings{}, err
		}
	}
	return s, c.Err()
}

// Unordered returns the settings for an unordered input, which takes data from
// events, reports every failure, and leaves it to the AM to end the trouble.
func (s Settings) Unordered() Settings {
	s.unordered, s.failures.reportAtOnce = true, true
	s.failures.maxRest = min(s.failures.maxRest, maxUnorderedRest)
	return s
}

// NoService is the port of a job that runs in one process. Its segments are read
// from their files, whatever the settings say.
const NoService = -1
