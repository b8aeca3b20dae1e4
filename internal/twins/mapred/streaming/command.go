package streaming

import (
	"math"
	"net/url"
	"time"

	"github.com/tezling/tezling/child/ipo"
	"github.com/tezling/tezling/internal/base/subprocess"
	"github.com/tezling/tezling/internal/base/writable"
	"github.com/tezling/tezling/internal/twins/mapred"
)

// role says which settings describe a command.
type role struct {
	name    string // as in the client's option
	setting string // holds the command
	stage   string // in the settings of its input and output
}

var (
	mapper   = role{"mapper", "stream.map.streamprocessor", "map"}
	combiner = role{"combiner", "stream.combine.streamprocessor", "reduce"}
	reducer  = role{"reducer", "stream.reduce.streamprocessor", "reduce"}
)

// command is a job's mapper, combiner or reducer, ready to be run any number of times.
type command struct {
	role
	host  Host
	task  *mapred.Task
	line  string
	words []subprocess.Word

	input     recordFormat
	newParser func(ipo.Writer) parser
	writes    ipo.Schema

	reporterPrefix string
	exitMatters    bool
	enough         int64         // a mapper that wrote so many records may leave its input unread
	timeout        time.Duration // without progress; 0 for none
	linger         time.Duration

	env []string // made for the first run, when the task's own settings are known
}

func (h Host) newCommand(t *mapred.Task, r role, in ipo.Schema) (*command, error) {
	c := &command{
		role:           r,
		host:           h,
		task:           t,
		reporterPrefix: t.Conf.Get("stream.stderr.reporter.prefix", "reporter:"),
		exitMatters:    t.Conf.Bool("stream.non.zero.exit.is.failure", true),
		enough:         math.MaxInt64,
		linger:         t.Conf.Millis("stream.joindelay.milli", 0),
	}
	if r == mapper {
		c.enough = t.Conf.Int64("stream.minRecWrittenToEnableSkip_", math.MaxInt64)
	}
	if t.Classic {
		c.timeout = t.Conf.Millis("mapreduce.task.timeout", 600_000)
	}
	var err error
	if c.line, err = decodeCommand(t.Conf.Get(r.setting, "")); err != nil {
		return nil, ipo.Unsupportedf(ipo.ReasonSetting, "%s is not URL-encoded: %v", r.setting, err)
	}
	c.words = subprocess.SplitWords(c.line)
	if len(c.words) == 0 {
		return nil, ipo.Unsupportedf(ipo.ReasonSetting, "%s names no program", r.setting)
	}
	if c.input, err = inputFormat(t.Conf, r, in); err != nil {
		return nil, err
	}
	if c.newParser, c.writes, err = outputFormat(t.Conf, r); err != nil {
		return nil, err
	}
	return c, t.Conf.Err()
}

func decodeCommand(encoded string) (string, error) {
	line, err := url.QueryUnescape(encoded)
	return string(writable.AppendDecoded(nil, []byte(line))), err
}
