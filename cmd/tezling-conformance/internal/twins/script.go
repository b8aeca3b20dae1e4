package twins

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"

	"github.com/tezling/tezling/child/ipo"
	"github.com/tezling/tezling/internal/base/conf"
)

// every stands for all tasks, attempts or inputs in a script.
const every = -1

// script is the payload that tells TestProcessor or TestInput when to fail.
type script struct {
	*conf.Conf
	prefix, vertex string
	err            error
}

func readScript(c *ipo.Context, prefix string) (*script, error) {
	s := &script{Conf: conf.New(nil), prefix: prefix, vertex: c.VertexName}
	if len(c.Payload) > 0 {
		s.Conf, s.err = conf.WithPayload(s.Conf, c.Payload)
	}
	return s, s.err
}

// key returns the name of a setting for this vertex.
func (s *script) key(name string) string { return s.prefix + name + "." + s.vertex }

func (s *script) indexes(name string) (list indexes) {
	for _, field := range s.Strings(s.key(name)) {
		n, err := strconv.Atoi(field)
		if err != nil {
			s.err = fmt.Errorf("%s: %w", s.key(name), err)
		}
		list = append(list, n)
	}
	return list
}

func (s *script) dice() dice {
	return dice{
		on:          s.Bool(s.prefix+"do-random-fail", false),
		probability: s.Float(s.prefix+"random-fail-probability", 0),
		lastAttempt: s.Int("tez.am.task.max.failed.attempts", 4) - 1,
	}
}

type indexes []int

func (list indexes) has(n int) bool { return slices.Contains(list, every) || slices.Contains(list, n) }

// dice picks failures at random, in place of the scripted ones.
type dice struct {
	on          bool
	probability float64
	lastAttempt int
}

// fails spares a task's last attempt, so that the DAG can succeed.
func (d dice) fails(attempt int) bool {
	return attempt < d.lastAttempt && rand.Float64() < d.probability
}
