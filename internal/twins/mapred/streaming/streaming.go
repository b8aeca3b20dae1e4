// Package streaming holds the twins of Hadoop Streaming's mapper, reducer and
// combiner, which leave the work to a command.
//
//	input ─feed─▶ stdin   command   stdout ─parse─▶ output
//	                         └───── stderr ───────▶ counters, status, the log
//
// Each pipe has its own goroutine, so a command may read and write in any order.
// Nothing here depends on the process's directory, and tasks may share a process.
package streaming

import (
	"context"
	"io"

	"github.com/tezling/tezling/child/ipo"
	"github.com/tezling/tezling/internal/twins/mapred"
)

const (
	classPrefix     = "org.apache.hadoop.streaming."
	textInputFormat = "org.apache.hadoop.mapred.TextInputFormat"
)

// Host is what commands inherit from whoever runs their tasks.
type Host struct {
	Environ func() []string
	// Stderr gets the lines that are not for the reporter. It must be safe for
	// concurrent use.
	Stderr io.Writer
}

// MapRunner is the twin of PipeMapRunner.
func MapRunner(t *mapred.Task, in ipo.Schema) (mapred.Map, error) {
	if class := t.MapperClass(); class != classPrefix+"PipeMapper" {
		return mapred.Map{}, ipo.Unsupportedf(ipo.ReasonMapper, "PipeMapRunner cannot run the mapper %s", class)
	}
	return mapred.RunMapper(t, in)
}

// Mapper is the twin of PipeMapper.
func (h Host) Mapper(t *mapred.Task, in ipo.Schema) (mapred.Map, error) {
	if t.Conf.Trimmed("mapred.map.runner.class", "") != classPrefix+"PipeMapRunner" {
		return mapred.Map{}, ipo.Unsupportedf(ipo.ReasonMapper, "PipeMapper needs PipeMapRunner as mapred.map.runner.class")
	}
	c, err := h.newCommand(t, mapper, in)
	if err != nil {
		return mapred.Map{}, err
	}
	return mapred.Map{Writes: c.writes, Run: func(ctx context.Context, in ipo.Reader, out ipo.Writer) error {
		return c.run(ctx, out, t.Counters, func(f *feeder) error {
			for key, value, ok := in.Next(); ok; key, value, ok = in.Next() {
				if err := f.add(key, value); err != nil {
					return err
				}
			}
			return in.Err()
		})
	}}, nil
}

// Reducer is the twin of PipeReducer.
func (h Host) Reducer(t *mapred.Task, in ipo.Schema) (mapred.Reduce, error) {
	if t.Role == mapred.Combining {
		return mapred.Reduce{}, ipo.Unsupportedf(ipo.ReasonCombiner, "PipeReducer is the job's combiner")
	}
	if line, ok := t.Conf.Lookup(reducer.setting); !ok || line == "NONE" {
		return passThrough(in), nil
	}
	return h.reduce(t, reducer, in)
}

// Combiner is the twin of PipeCombiner, which Tez never gives its command.
func (h Host) Combiner(t *mapred.Task, in ipo.Schema) (mapred.Reduce, error) {
	encoded, ok := t.Conf.Lookup(combiner.setting)
	if !ok {
		return passThrough(in), nil
	}
	if !t.Classic && t.Role == mapred.Combining {
		line, _ := decodeCommand(encoded)
		t.Log.Warn("the combiner is not run, as on stock Tez; set tezling.mapreduce.classic=true to run it", "combiner", line)
		return passThrough(in), nil
	}
	return h.reduce(t, combiner, in)
}

func (h Host) reduce(t *mapred.Task, r role, in ipo.Schema) (mapred.Reduce, error) {
	c, err := h.newCommand(t, r, in)
	if err != nil {
		return mapred.Reduce{}, err
	}
	return mapred.Reduce{Writes: c.writes, Run: func(ctx context.Context, in ipo.GroupReader, out ipo.Writer) error {
		key, ok := in.NextKey()
		counters := t.Counters
		if !ok {
			if t.Role == mapred.Combining || in.Err() != nil {
				return in.Err()
			}
			// Hadoop runs a reducer that has no input, but takes nothing from it.
			out, counters = discard{}, new(ipo.Counters)
		}
		return c.run(ctx, out, counters, func(f *feeder) error {
			for ; ok; key, ok = in.NextKey() {
				for value, ok := in.NextValue(); ok; value, ok = in.NextValue() {
					if err := f.add(key, value); err != nil {
						return err
					}
				}
			}
			return in.Err()
		})
	}}, nil
}

type discard struct{}

func (discard) Write(_, _ []byte) error { return nil }

func passThrough(schema ipo.Schema) mapred.Reduce {
	return mapred.Reduce{Writes: schema, Run: func(_ context.Context, in ipo.GroupReader, out ipo.Writer) error {
		for key, ok := in.NextKey(); ok; key, ok = in.NextKey() {
			for value, ok := in.NextValue(); ok; value, ok = in.NextValue() {
				if err := out.Write(key, value); err != nil {
					return err
				}
			}
		}
		return nil
	}}
}
