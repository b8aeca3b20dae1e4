package progress

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"time"

	"github.com/tezling/tezling/internal/base/conf"
	"github.com/tezling/tezling/internal/submit/plan"
)

const notifyPrefix = "mapreduce.job.end-notification."

var dagID = regexp.MustCompile(`^dag_(\d+_\d+)_\d+$`)

// notifyEnd calls mapreduce.job.end-notification.url, if it is set, as MapReduce does
// at a job's end. A DAG with no id never started, and gets no call. The error
// does not show the URL, which may hold a secret.
func notifyEnd(ctx context.Context, site *conf.Conf, dag *plan.DAG, id string, outcome error) error {
	c := conf.Over(site)
	for key, value := range dag.Settings {
		c.Set(key, value)
	}
	target := c.Trimmed(notifyPrefix+"url", "")
	if target == "" || id == "" {
		return nil
	}
	target = strings.NewReplacer("$jobId", url.QueryEscape(dagID.ReplaceAllString(id, "job_$1")), "$jobStatus", status(ctx, outcome)).Replace(target)
	client := &http.Client{Timeout: c.IntMillis(notifyPrefix+"timeout", 5000), Transport: &http.Transport{Proxy: http.ProxyURL(proxy(c)), DisableKeepAlives: true}}
	tries := min(c.Int(notifyPrefix+"retry.attempts", 0)+1, c.Int(notifyPrefix+"max.attempts", 5))
	var err error
	for try := range tries {
		if try > 0 {
			time.Sleep(min(c.IntMillis(notifyPrefix+"retry.interval", 1000), c.IntMillis(notifyPrefix+"max.retry.interval", 5000)))
		}
		// A job that was cancelled is reported too.
		if err = get(context.WithoutCancel(ctx), client, target); err == nil {
			break
		}
	}
	if withURL, ok := errors.AsType[*url.Error](err); ok {
		err = withURL.Err
	}
	if err != nil {
		return fmt.Errorf("the call to %surl failed: %w", notifyPrefix, err)
	}
	return nil
}

func status(ctx context.Context, outcome error) string {
	switch {
	case outcome == nil:
		return "SUCCEEDED"
	case errors.Is(outcome, plan.ErrKilled), ctx.Err() != nil:
		return "KILLED"
	}
	return "FAILED"
}

// proxy reads a setting of the form [socks@]host:port.
func proxy(c *conf.Conf) *url.URL {
	kind, address, typed := strings.Cut(c.Trimmed(notifyPrefix+"proxyurl", ""), "@")
	switch {
	case typed && strings.EqualFold(kind, "socks"):
		return &url.URL{Scheme: "socks5", Host: address}
	case typed:
		return &url.URL{Scheme: "http", Host: address}
	case kind != "":
		return &url.URL{Scheme: "http", Host: kind}
	}
	return nil
}

func get(ctx context.Context, client *http.Client, target string) error {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, target, nil)
	if err != nil {
		return err
	}
	response, err := client.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode/100 != 2 {
		return errors.New("the server answered " + response.Status)
	}
	return nil
}
