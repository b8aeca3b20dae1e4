package umbilical

import (
	"errors"
	"fmt"

	"github.com/tezling/tezling/child/ipo"
	"github.com/tezling/tezling/internal/base/writable"
	"github.com/tezling/tezling/internal/wire/amwire"
	"github.com/tezling/tezling/security"
)

// Descriptor names a Java class and what configures it.
type Descriptor struct {
	Class   string
	Payload []byte
}

// Edge is one input or output of a task.
type Edge struct {
	Name     string // the vertex, source or sink at the other end
	Physical int    // the number of physical inputs or outputs
	Descriptor
}

// Group merges several inputs into one.
type Group struct {
	Name    string
	Members []string // names of inputs
	Descriptor
}

// Resource is a file that the container has to download into its directory.
type Resource struct {
	Name, URI     string
	Size, ModTime int64
}

// Task is an attempt as the AM describes it.
type Task struct {
	Attempt             ipo.AttemptID
	DAGName, VertexName string
	Parallelism         int
	Processor           Descriptor
	Inputs, Outputs     []Edge
	Groups              []Group
	Config              map[string]string     // the DAG's and the vertex's overrides
	Resources           []Resource            // only those new to the container
	Credentials         *security.Credentials // nil if the last ones still hold
	// Queues pays for the events that wait in a session. It is exported only for wiring.
	Queues ipo.Account

	spec []byte // the TaskSpec as it arrived, which is what a JVM needs
}

// decodeTask reads a reply to getTask. It returns nil while there is no task.
func decodeTask(reply []byte) (*Task, error) {
	d := writable.NewDecoder(reply)
	var t *Task
	if amwire.GetTask.ReadResult(d) {
		if d.Bool() {
			return nil, ErrDismissed
		}
		t = readAssignment(d)
	}
	if err := d.Err(); err != nil {
		return nil, fmt.Errorf("decode the task that the AM sent: %w", err)
	}
	return t, nil
}

func readAssignment(d *writable.Decoder) *Task {
	t := amwire.ReadOptional(d, readSpec)
	if t == nil {
		d.Fail(errors.New("it has no specification"))
		return nil
	}
	for n := readOptionalCount(d); n > 0 && d.Err() == nil; n-- {
		t.Resources = append(t.Resources, Resource{d.UTF(), d.UTF(), d.Int64(), d.Int64()})
	}
	if changed := d.Bool(); changed && d.Bool() {
		var err error
		if t.Credentials, err = security.ParseCredentials(d.Rest()); err != nil {
			d.Fail(err)
		}
	}
	return t
}

func readSpec(d *writable.Decoder) *Task {
	start := d.Rest()
	t := &Task{
		Attempt: amwire.ReadAttempt(d), DAGName: d.UTF(), VertexName: d.UTF(), Parallelism: int(d.Int32()),
		Processor: readDescriptor(d), Inputs: amwire.ReadList(d, readEdge), Outputs: amwire.ReadList(d, readEdge),
	}
	if d.Bool() {
		t.Groups = amwire.ReadList(d, readGroup)
	}
	t.Config = amwire.ReadOptional(d, readConfig)
	t.spec = start[:len(start)-len(d.Rest())]
	return t
}

func readDescriptor(d *writable.Decoder) Descriptor {
	desc := Descriptor{Class: d.Text()}
	if size := d.Int32(); size != -1 {
		desc.Payload = d.Raw(int(size))
		d.Int32() // the payload's version
	}
	return desc
}

func readEdge(d *writable.Decoder) Edge { return Edge{d.UTF(), int(d.Int32()), readDescriptor(d)} }

func readGroup(d *writable.Decoder) Group {
	return Group{d.Text(), amwire.ReadList(d, (*writable.Decoder).Text), readDescriptor(d)}
}

func readConfig(d *writable.Decoder) map[string]string {
	return amwire.ReadMap(d, func() (string, string) {
		key, value := d.Text(), d.Text()
		for origins := readOptionalCount(d); origins > 0 && d.Err() == nil; origins-- {
			d.Raw(readOptionalCount(d))
		}
		return key, value
	})
}

// readOptionalCount reads a length for which -1 means none.
func readOptionalCount(d *writable.Decoder) int {
	if n := d.Int32(); n != -1 {
		return d.Count(int64(n))
	}
	return 0
}
