package launch

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"os/signal"
	"runtime/pprof"
	"sync"
	"syscall"
)

var errSignalled = errors.New("the container was told to stop")

// watchSignals returns a context that SIGTERM cancels. SIGQUIT is YARN's request
// for a thread dump: like a JVM, the process prints one to stdout and goes on.
func watchSignals(log *slog.Logger) (ctx context.Context, stop func()) {
	ctx, cancel := context.WithCancelCause(context.Background())
	signals := make(chan os.Signal, 4)
	signal.Notify(signals, syscall.SIGTERM, syscall.SIGINT, syscall.SIGQUIT)
	var watcher sync.WaitGroup
	watcher.Go(func() {
		for received := range signals {
			if received != syscall.SIGQUIT {
				cancel(fmt.Errorf("%w (%v)", errSignalled, received))
				continue
			}
			log.Info("writing the goroutines to stdout")
			_ = pprof.Lookup("goroutine").WriteTo(os.Stdout, 2)
		}
	})
	return ctx, func() {
		signal.Stop(signals)
		close(signals)
		watcher.Wait()
		cancel(nil)
	}
}
