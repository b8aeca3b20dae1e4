package plan

import (
	"fmt"
	"strings"

	"github.com/tezling/tezling/child/ipo"
)

// Figures is what an upstream vertex has written to its measured edge so far,
// before compression. Each task counts once, with its latest attempt.
type Figures struct {
	Vertex         string
	Bytes, Records int64
	Finished       int // the tasks that are counted
	Tasks          int // or Undecided
	Complete       bool
}

// Statistics has the figures of a group's upstream vertices, in their order.
type Statistics []Figures

// Of returns the figures of a vertex, which are zero if it is not measured.
func (s Statistics) Of(vertex string) Figures {
	for _, f := range s {
		if f.Vertex == vertex {
			return f
		}
	}
	return Figures{Vertex: vertex}
}

// Encode returns a line for each vertex: bytes, records, finished tasks, tasks,
// true or false for Complete, and the name, with one space between them.
func (s Statistics) Encode() (text []byte) {
	for _, f := range s {
		text = fmt.Appendf(text, "%d %d %d %d %t %s\n", f.Bytes, f.Records, f.Finished, f.Tasks, f.Complete, f.Vertex)
	}
	return text
}

// DecodeStatistics undoes [Statistics.Encode].
func DecodeStatistics(text []byte) (s Statistics, err error) {
	for line := range strings.Lines(string(text)) {
		fields := strings.SplitN(strings.TrimSuffix(line, "\n"), " ", 6)
		if len(fields) < 6 {
			return nil, fmt.Errorf("the statistics have the short line %q", line)
		}
		f := Figures{Vertex: fields[5]}
		if _, err := fmt.Sscanf(strings.Join(fields[:5], " "), "%d %d %d %d %t", &f.Bytes, &f.Records, &f.Finished, &f.Tasks, &f.Complete); err != nil {
			return nil, fmt.Errorf("the statistics have the line %q: %w", line, err)
		}
		s = append(s, f)
	}
	return s, nil
}

// AnswerPrefix comes before the branch in a control task's event, and in the record of a choice.
const AnswerPrefix = "branch="

// Answer returns the event by which a control task chooses; the first one counts.
// It goes to a branch, as the AM cannot fail a control vertex that has succeeded.
func (c *Conditional) Answer(branch string) ipo.VertexManager {
	return ipo.VertexManager{Vertex: c.Branches[0][0], Payload: []byte(AnswerPrefix + branch)}
}

// Choice is a group's decision, with the figures at that moment.
type Choice struct {
	Branch     string
	Statistics Statistics
}

// DecodeChoice reads the AM's record: a line with the answer, and the statistics.
func DecodeChoice(text []byte) (Choice, error) {
	first, rest, _ := strings.Cut(string(text), "\n")
	branch, ok := strings.CutPrefix(first, AnswerPrefix)
	if !ok {
		return Choice{}, fmt.Errorf("the record of a choice starts with %q", first)
	}
	s, err := DecodeStatistics([]byte(rest))
	return Choice{branch, s}, err
}

// String is worded as in the AM's log.
func (c Choice) String() string {
	text := c.Branch
	for _, f := range c.Statistics {
		text += fmt.Sprintf("; %s wrote %d bytes and %d records", f.Vertex, f.Bytes, f.Records)
		if !f.Complete {
			text += " so far"
		}
	}
	return text
}
