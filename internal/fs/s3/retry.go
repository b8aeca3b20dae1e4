package s3

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"math/rand/v2"
	"net"
	"net/http"
	"time"

	"github.com/tezling/tezling/internal/base/wait"
)

// longestPause bounds the pauses, which double.
const longestPause = 30 * time.Second

// retryPolicy is how long a request goes on trying. Being throttled has an allowance of its own.
type retryPolicy struct{ failures, throttles backOff }

type backOff struct {
	limit int
	first time.Duration
}

// pause has jitter, which keeps a cluster's tasks from returning all at once.
func (b backOff) pause(earlier int) time.Duration {
	mean := min(math.Ldexp(float64(b.first), earlier), float64(longestPause))
	return time.Duration(mean * (0.5 + rand.Float64()))
}

// retrier follows one request through its failures.
type retrier struct {
	f                 *fileSystem
	failed, throttled int
	moved, renewed    bool
}

// after pauses before the next try, or returns the request's final error.
func (r *retrier) after(ctx context.Context, err error) error {
	if ctx.Err() != nil {
		return ctx.Err()
	}
	policy, count := r.f.failures, &r.failed
	answer, answered := errors.AsType[*refusal](err)
	switch {
	case !answered && hopeless(err):
		return err
	case !answered:
	case r.followRegion(answer), r.renewCredentials(answer):
		return nil
	case answer.status == http.StatusServiceUnavailable, answer.status == http.StatusTooManyRequests, answer.Code == "SlowDown":
		policy, count = r.f.throttles, &r.throttled
	case answer.status == http.StatusNotImplemented,
		answer.status < http.StatusInternalServerError && answer.Code != "RequestTimeout" && answer.Code != "OperationAborted":
		return err
	}
	if *count >= policy.limit {
		return fmt.Errorf("after %d tries: %w", r.failed+r.throttled+1, err)
	}
	_ = wait.Sleep(ctx, policy.pause(*count)) // its cause may be another file's
	*count++
	return ctx.Err()
}

func hopeless(err error) bool {
	lookup, ok := errors.AsType[*net.DNSError](err)
	return ok && lookup.IsNotFound || untrusted(err) || errors.Is(err, fs.ErrPermission) || errors.Is(err, errReplaced)
}

func untrusted(err error) bool {
	_, ok := errors.AsType[*tls.CertificateVerificationError](err)
	return ok
}

func (r *retrier) followRegion(answer *refusal) bool {
	elsewhere := answer.status == http.StatusMovedPermanently || answer.status == http.StatusTemporaryRedirect || answer.status == http.StatusBadRequest
	if r.moved || !elsewhere || !r.f.crossRegion || !plainName().MatchString(answer.region) {
		return false
	}
	r.moved = true
	r.f.pool.regions.Store(r.f.endpoint, answer.region)
	return true
}

// renewCredentials also takes a bare 400, which is how an expired token shows in the reply to HEAD.
func (r *retrier) renewCredentials(answer *refusal) bool {
	if r.renewed || answer.status != http.StatusBadRequest || answer.Code != "ExpiredToken" && answer.Code != "" {
		return false
	}
	r.renewed = true
	r.f.pool.roles.Clear()
	return true
}
