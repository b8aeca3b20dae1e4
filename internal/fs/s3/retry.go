package s3

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"net/http"
	"slices"
	"strings"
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
	case r.followRegion(ctx, answer), r.renewCredentials(answer):
		return nil
	case throttled(answer):
		policy, count = r.f.throttles, &r.throttled
	case answer.status == http.StatusNotImplemented,
		answer.status < http.StatusInternalServerError && answer.Code != "RequestTimeout" && answer.Code != "OperationAborted":
		return err
	}
	if *count >= policy.limit {
		return fmt.Errorf("after %d tries: %w", r.failed+r.throttled+1, err)
	}
	_ = wait.Sleep(ctx, wait.Backoff(policy.first, longestPause, *count)) // its cause may be another file's
	*count++
	return ctx.Err()
}

func hopeless(err error) bool {
	lookup, ok := errors.AsType[*net.DNSError](err)
	_, untrusted := errors.AsType[*tls.CertificateVerificationError](err)
	return ok && lookup.IsNotFound || untrusted || errors.Is(err, fs.ErrPermission) || errors.Is(err, errReplaced)
}

// throttled also knows the codes that come with the status 400, as when S3 is throttled by its KMS.
func throttled(answer *refusal) bool {
	return answer.status == http.StatusServiceUnavailable || answer.status == http.StatusTooManyRequests ||
		strings.Contains(answer.Code, "Throttl") || slices.Contains([]string{"SlowDown", "RequestLimitExceeded", "TooManyRequestsException"}, answer.Code)
}

// followRegion reports whether the bucket has turned out to be in another region.
func (r *retrier) followRegion(ctx context.Context, answer *refusal) bool {
	misplaced := slices.Contains([]string{"", "IllegalLocationConstraintException", "AuthorizationHeaderMalformed"}, answer.Code)
	elsewhere := answer.status == http.StatusMovedPermanently || answer.status == http.StatusTemporaryRedirect || answer.status == http.StatusBadRequest && misplaced
	if r.moved || !elsewhere || !r.f.crossRegion {
		return false
	}
	r.moved = true
	region := answer.region
	if region == "" {
		region = r.f.askRegion(ctx)
	}
	if !plainName().MatchString(region) {
		return false
	}
	r.f.pool.regions.Store(r.f.endpoint, region)
	return true
}

// askRegion counts on the reply to a HEAD of the bucket, which names it even in a refusal. It may return nothing.
func (f *fileSystem) askRegion(ctx context.Context) string {
	header, err := f.exchange(ctx, request{method: http.MethodHead}, nil)
	if answer, ok := errors.AsType[*refusal](err); ok {
		return answer.region
	}
	return header.Get(regionHeader)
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
