package tez

import (
	"math/big"
	"regexp"
	"strings"
	"testing"
	"time"
)

type partlyHidden struct {
	Shown  int
	hidden int
}

type parameterOf[T any] struct{ Value T }

type innerLimit struct{ Limit int }

type twoLimits struct {
	innerLimit
	Limit int
}

func TestParametersArriveWholeOrAreRefused(t *testing.T) {
	for _, c := range []struct {
		processor any
		want      string
	}{
		{parameterOf[any]{3}, "a int in an interface would arrive as a float64"},
		{parameterOf[map[string]any]{map[string]any{"id": int64(1)}}, "a int64 in an interface"},
		{parameterOf[partlyHidden]{partlyHidden{1, 2}}, "partlyHidden.hidden is set"},
		{parameterOf[[]*partlyHidden]{[]*partlyHidden{nil, {1, 2}}}, "partlyHidden.hidden is set"},
		{twoLimits{innerLimit{1}, 2}, "two parameters named Limit"},
		{parameterOf[partlyHidden]{partlyHidden{Shown: 1}}, ""},
		{parameterOf[struct{ innerLimit }]{struct{ innerLimit }{innerLimit{1}}}, ""},
		{parameterOf[[]any]{[]any{"a", 1.5, nil}}, ""},
		{parameterOf[time.Time]{time.Now()}, ""},
		{parameterOf[*big.Int]{big.NewInt(7)}, ""},
		{parameterOf[*regexp.Regexp]{regexp.MustCompile("a+")}, ""},
	} {
		_, err := payloadOf(c.processor, nil)
		if (err == nil) != (c.want == "") || err != nil && !strings.Contains(err.Error(), c.want) {
			t.Errorf("%T: got %v, want %q", c.processor, err, c.want)
		}
	}
}
