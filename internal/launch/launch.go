// Package launch wires a container together, for every main package that can be
// one: settings, logs, tokens, the AM, the file systems and the catalog.
package launch

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"runtime"
	"sync"

	"github.com/tezling/tezling/child"
	"github.com/tezling/tezling/child/ipo"
	"github.com/tezling/tezling/hdfsio"
	"github.com/tezling/tezling/internal/conf"
	"github.com/tezling/tezling/internal/shuffle"
	"github.com/tezling/tezling/internal/stock"
	"github.com/tezling/tezling/security"
	"github.com/tezling/tezling/umbilical"
	"github.com/tezling/tezling/yarn"
)

// The exit codes of a container. Go's runtime exits with 2 on a fatal error.
const (
	exitDismissed   = 0
	exitFailure     = 1
	exitStartUp     = 78
	exitInterrupted = 143 // what YARN expects after its SIGTERM
)

// defaultHeap stands in for the heap size where the command has no -Xmx.
const defaultHeap = 819 << 20

// RunIfContainer runs the container, and never returns, if the process was
// started by hook.sh. The catalog holds the stock twins and those of extra.
func RunIfContainer(extra *ipo.Catalog) {
	if len(os.Args) < 2 || os.Args[1] != "container" {
		return
	}
	if len(os.Args) == 2 { // the hook's trial run
		os.Exit(0)
	}
	os.Exit(run(os.Args[2:], extra))
}

func run(command []string, extra *ipo.Catalog) int {
	c, err := open(command)
	if err != nil {
		// YARN puts the end of stderr in the container's diagnostics.
		fmt.Fprintln(os.Stderr, "tezling: cannot start:", err)
		return exitStartUp
	}
	defer c.logs.close()
	ctx, stop := watchSignals(c.log)
	defer stop()

	switch err := c.serve(ctx, extra); {
	case errors.Is(err, umbilical.ErrDismissed):
		c.log.Info("the AM has no more work for this container")
		return exitDismissed
	case errors.Is(err, errSignalled):
		c.log.Info("stopping", "cause", err)
		return exitInterrupted
	default:
		c.log.Error("the container cannot go on", "error", err)
		fmt.Fprintln(os.Stderr, "tezling:", err)
		return exitFailure
	}
}

// container is one process's share of the services that tasks use.
type container struct {
	*yarn.Launch
	settings *conf.Conf
	jobToken security.Token
	files    *hdfsio.FileSystems
	logs     *logFiles
	log      *slog.Logger
}

// open reads what YARN has laid out for the container.
func open(command []string) (*container, error) {
	launch, err := yarn.ParseLaunch(command, os.Getenv)
	if err != nil {
		return nil, err
	}
	c := &container{Launch: launch, files: hdfsio.NewFileSystems(launch.User)}
	if c.settings, err = conf.Load(c.WorkDir, c.Classpath, c.Properties); err != nil {
		return nil, err
	}
	credentials, err := security.ReadTokenFile(c.TokenFile)
	if err != nil {
		return nil, err
	}
	c.files.SetCredentials(credentials)
	var ok bool
	if c.jobToken, ok = credentials.Token("SessionToken"); !ok {
		return nil, fmt.Errorf("%s holds no Tez session token", c.TokenFile)
	}
	if c.logs, err = openLogs(c.LogDir); err != nil {
		return nil, err
	}
	c.log = c.logs.logger(c.Properties["tez.root.logger"])
	return c, nil
}

func (c *container) serve(ctx context.Context, extra *ipo.Catalog) error {
	c.log.Info("tezling starting", "version", Version(), "container", c.ContainerID, "pid", os.Getpid())
	am, err := umbilical.Dial(ctx, umbilical.Options{
		Address:     c.AMAddress,
		ContainerID: c.ContainerID,
		Token:       c.jobToken,
		Config:      c.settings.Early(),
		Log:         c.log,
	})
	if err != nil {
		return err
	}
	defer func() { _ = am.Close() }()

	// An error of the defaults comes up again, in the task that needs them.
	var preload sync.WaitGroup
	preload.Go(func() { _ = c.settings.Preload() })
	defer preload.Wait()

	catalog := stock.Catalog(c.files, shuffle.Service{Port: c.ServicePort, Token: c.jobToken})
	if extra != nil {
		for class, twin := range extra.All() {
			catalog.Add(class, twin)
		}
	}
	return child.Run(ctx, child.Options{
		AM: am,
		Task: ipo.Task{
			AppAttempt: c.AppAttempt,
			User:       c.User,
			Host:       c.Host,
			WorkDir:    c.WorkDir,
			LocalDirs:  c.LocalDirs,
			Memory:     cmp.Or(c.MaxHeap, defaultHeap),
			Threads:    runtime.GOMAXPROCS(0),
			Config:     c.settings,
			Catalog:    catalog,
			Log:        c.log,
		},
		Begin:    c.begin,
		Localize: c.localize,
	})
}

// begin sets the container's services up for a task.
func (c *container) begin(task *umbilical.Task) (end func()) {
	c.logs.switchTo("syslog_" + task.Attempt.String())
	if task.Credentials != nil {
		c.files.SetCredentials(task.Credentials)
	}
	stopProfile := c.startProfile(task)
	return func() {
		stopProfile()
		if err := c.files.Close(); err != nil {
			c.log.Warn("closing the file systems", "error", err)
		}
		c.logs.switchTo(containerLog)
	}
}
