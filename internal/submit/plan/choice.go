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

// of returns the figures of a vertex, which are zero if it is not measured.
func (s Statistics) of(vertex string) Figures {
	for _, f := range s {
		if f.Vertex == vertex {
			return f
		}
	}
	return Figures{Vertex: vertex}
}

// encode returns a line for each vertex: bytes, records, finished tasks, tasks,
// true or false for Complete, and the name, with one space between them.
func (s Statistics) encode() (text []byte) {
	for _, f := range s {
		text = fmt.Appendf(text, "%d %d %d %d %t %s\n", f.Bytes, f.Records, f.Finished, f.Tasks, f.Complete, f.Vertex)
	}
	return text
}

// decodeHeaded reads a line with a prefix and a name, and then encoded statistics.
func decodeHeaded(text []byte, prefix string) (name string, s Statistics, err error) {
	first, rest, _ := strings.Cut(string(text), "\n")
	name, ok := strings.CutPrefix(first, prefix)
	if !ok {
		return "", nil, fmt.Errorf("the statistics start with %q, not with %s", first, prefix)
	}
	for line := range strings.Lines(rest) {
		fields := strings.SplitN(strings.TrimSuffix(line, "\n"), " ", 6)
		if len(fields) < 6 {
			return "", nil, fmt.Errorf("the statistics have the short line %q", line)
		}
		f := Figures{Vertex: fields[5]}
		if _, err := fmt.Sscanf(strings.Join(fields[:5], " "), "%d %d %d %d %t", &f.Bytes, &f.Records, &f.Finished, &f.Tasks, &f.Complete); err != nil {
			return "", nil, fmt.Errorf("the statistics have the line %q: %w", line, err)
		}
		s = append(s, f)
	}
	return name, s, nil
}

const (
	replyPrefix = "reply-to="
	// AnswerPrefix comes before the branch in a control task's event, and in the record of a choice.
	AnswerPrefix = "branch="
)

// Question is what each attempt of a control task gets, in a CustomProcessor event.
type Question struct {
	// ReplyTo is a branch, as the AM cannot fail a control vertex that has succeeded.
	ReplyTo    string
	Statistics Statistics
}

// Encode returns a line with ReplyTo, and the statistics.
func (q Question) Encode() []byte {
	return append([]byte(replyPrefix+q.ReplyTo+"\n"), q.Statistics.encode()...)
}

// DecodeQuestion undoes [Question.Encode].
func DecodeQuestion(text []byte) (Question, error) {
	replyTo, s, err := decodeHeaded(text, replyPrefix)
	return Question{replyTo, s}, err
}

// Answer returns the event by which a control task chooses; the first one counts.
func (q Question) Answer(branch string) ipo.VertexManager {
	return ipo.VertexManager{Vertex: q.ReplyTo, Payload: []byte(AnswerPrefix + branch)}
}

// Choice is a group's decision, with the figures at that moment.
type Choice struct {
	Branch     string
	Statistics Statistics
}

// DecodeChoice reads the AM's record: a line with the answer, and the statistics.
func DecodeChoice(text []byte) (Choice, error) {
	branch, s, err := decodeHeaded(text, AnswerPrefix)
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
