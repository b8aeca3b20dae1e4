package mapred

import (
	"github.com/tezling/tezling/child/ipo"
	"github.com/tezling/tezling/internal/base/conf"
)

// Role is what a twin does in its job.
type Role int

// The roles.
const (
	Mapping Role = iota
	Combining
	Reducing
)

// Task is what a mapper, combiner or reducer knows of its job.
type Task struct {
	// Context has the counters, the progress and the log. For a combiner it is
	// that of the input or output.
	*ipo.Context
	// Conf holds the job's settings. By the time that a mapper or reducer runs, it
	// also has those of the task, such as mapreduce.task.id.
	Conf *conf.Conf
	Role Role
	API  API
	// Classic is the setting tezling.mapreduce.classic.
	Classic bool
	// Split describes a map task's input for a message, by the time that it runs.
	Split string

	shipped []string // the job's files in the task's directory, by the time that it runs
}

// RunMapper is the twin of the default MapRunner, which leaves all to the job's
// mapper.
func RunMapper(t *Task, in ipo.Schema) (Map, error) {
	mapper, err := t.findMapper()
	if err != nil {
		return Map{}, err
	}
	return mapper.New(t, in)
}

func (t *Task) findMapper() (Mapper, error) {
	class := t.MapperClass()
	mapper, err := ipo.Find[Mapper](t.Catalog, class)
	if err == nil && mapper.API != t.API {
		err = ipo.Unsupportedf(ipo.ReasonMapper, "the mapper %s belongs to the other MapReduce API", class)
	}
	return mapper, err
}

// MapperClass returns the name of the job's mapper.
func (t *Task) MapperClass() string {
	if t.API == NewAPI {
		return t.Conf.Trimmed("mapreduce.job.map.class", "org.apache.hadoop.mapreduce.Mapper")
	}
	return t.Conf.Trimmed("mapred.mapper.class", "org.apache.hadoop.mapred.lib.IdentityMapper")
}

// UnlikeJava keeps even the last attempt of a classic job in Go: on the JVM it
// would lose its side files, and its Streaming combiner would not run.
func (t *Task) UnlikeJava() bool { return t.Classic }
