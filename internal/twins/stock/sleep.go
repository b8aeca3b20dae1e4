package stock

import (
	"context"
	"fmt"
	"strconv"
	"time"

	"github.com/tezling/tezling/child/ipo"
	"github.com/tezling/tezling/internal/base/wait"
)

// sleeping is SleepProcessor. Its payload is the milliseconds, as decimal text.
func sleeping(c *ipo.Context) (ipo.Processor, error) {
	millis := int64(1)
	if len(c.Payload) > 0 {
		var err error
		if millis, err = strconv.ParseInt(string(c.Payload), 10, 32); err != nil || millis < 0 {
			return nil, fmt.Errorf("the payload of SleepProcessor is %.40q, not a number of milliseconds; make it with SleepProcessorConfig", c.Payload)
		}
	}
	return Simple(func(ctx context.Context, _ *ipo.Edges) error {
		return wait.Sleep(ctx, time.Duration(millis)*time.Millisecond)
	})(c)
}

// preWarm is PreWarmProcessor. Its sleep keeps the container busy, so that the
// AM starts one for each task.
func preWarm(ctx context.Context, _ *ipo.Edges) error { return wait.Sleep(ctx, 3*time.Second) }
