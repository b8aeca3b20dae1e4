package subprocess_test

import (
	"bytes"
	"context"
	"errors"
	"io"
	"testing"
	"time"

	"go.uber.org/goleak"

	"github.com/tezling/tezling/internal/base/subprocess"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

func shell(ctx context.Context, t *testing.T, script string) *subprocess.Filter {
	t.Helper()
	ignore := func(stderr io.Reader) { _, _ = io.Copy(io.Discard, stderr) }
	f, err := subprocess.StartFilter(ctx, []string{"/bin/sh", "-c", script}, []string{"PATH=/bin:/usr/bin"}, t.TempDir(), make([]byte, 64<<10), ignore)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(f.Close)
	return f
}

func TestFilterNeverBlocksItsOwner(t *testing.T) {
	const size = 8 << 20
	for script, want := range map[string]struct{ written, status int }{
		"cat":                            {size, 0},
		"head -c 5000000 /dev/zero; cat": {size + 5000000, 0},
		"cat >&2; echo":                  {1, 0},
		"exec >&-; cat >/dev/null":       {0, 0},
		"cat; sleep 1000 & exit 3":       {size, 3},
	} {
		f := shell(t.Context(), t, script)
		written := 0
		count := func(output []byte) error { written += len(output); return nil }
		err := f.Feed(bytes.Repeat([]byte{'x'}, size), count)
		if err != nil {
			t.Fatal(script, err)
		}
		state, unread, err := f.Finish(count)
		if err != nil || unread != 0 || written != want.written || state.ExitCode() != want.status {
			t.Errorf("%s: wrote %d, left %d, %v, %v", script, written, unread, state, err)
		}
	}
}

func TestFilterCountsWhatIsUnread(t *testing.T) {
	f := shell(t.Context(), t, "true")
	ignore := func([]byte) error { return nil }
	err := f.Feed(make([]byte, 3<<20), ignore)
	_, unread, finishErr := f.Finish(ignore)
	if err != nil || finishErr != nil || unread != 3<<20 {
		t.Errorf("left %d, %v, %v", unread, err, finishErr)
	}
}

func TestFilterEndsWithItsContext(t *testing.T) {
	for _, script := range []string{"sleep 1000", "yes"} {
		ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
		err := shell(ctx, t, script).Feed(make([]byte, 3<<20), func([]byte) error { return nil })
		cancel()
		if !errors.Is(err, context.DeadlineExceeded) {
			t.Errorf("%s: %v", script, err)
		}
	}
}
