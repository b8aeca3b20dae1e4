package launch

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"sync"

	"github.com/tezling/tezling/child"
	"github.com/tezling/tezling/child/ipo"
	"github.com/tezling/tezling/internal/base/conf"
	"github.com/tezling/tezling/internal/container/jvm"
	"github.com/tezling/tezling/internal/container/protocol"
	"github.com/tezling/tezling/internal/fs/filesys"
	"github.com/tezling/tezling/internal/shuffle"
	"github.com/tezling/tezling/internal/twins/stock"
	"github.com/tezling/tezling/security"
	"github.com/tezling/tezling/umbilical"
	"github.com/tezling/tezling/yarn"
)

// defaultHeap stands in for the heap size where the command has no -Xmx.
const defaultHeap = 819 << 20

// container is one process's share of the services that tasks use.
type container struct {
	*yarn.Launch
	settings *conf.Conf
	strict   bool
	program  bool // its tasks have no Java class, so it never becomes a JVM
	tez      protocol.Release
	obstacle error // to every task, where the JVM is forbidden
	jobToken security.Token
	files    *filesys.Set
	logs     *logFiles
	log      *slog.Logger

	// What a JVM would have to be told, since the AM does not say it again.
	credentials *security.Credentials
	fetched     map[string]umbilical.Resource
}

// open reads what YARN has laid out for the container.
func (c *container) open(command []string) (err error) {
	if c.Launch, err = yarn.ParseLaunch(command, os.Getenv); err != nil {
		return err
	}
	if c.settings, err = conf.Load(c.WorkDir, c.Classpath, c.Properties); err != nil {
		return err
	}
	// The user's name for the switch is left to each task, since a later query of Hive may set it back.
	if !c.program && !c.settings.Early().Bool(conf.EnabledKey, true) {
		return ipo.Unsupportedf(ipo.ReasonDisabled, "%s is false", conf.EnabledKey)
	}
	c.strict = c.settings.Early().Bool("tezling.strict", false)
	if c.tez, err = protocol.FindRelease(c.WorkDir, c.Classpath); err != nil {
		c.obstacle = ipo.Unsupportedf(ipo.ReasonTezVersion, "%v", err)
		if !c.strict && !c.program {
			return c.obstacle
		}
		c.tez.TaskCounters = []string{} // only a task's failure can end the job
	}
	if c.credentials, err = security.ReadTokenFile(c.TokenFile); err != nil {
		return err
	}
	var ok bool
	if c.jobToken, ok = c.credentials.Token("SessionToken"); !ok {
		return fmt.Errorf("%s holds no Tez session token", c.TokenFile)
	}
	c.files, c.fetched = filesys.New(c.User), make(map[string]umbilical.Resource)
	c.files.SetCredentials(c.credentials)
	if c.logs, err = openLogs(c.LogDir); err != nil {
		return err
	}
	c.log = c.logs.logger(c.Properties["tez.root.logger"])
	return nil
}

func (c *container) dial(ctx context.Context) (*umbilical.Client, error) {
	c.log.Info("tezling starting", "version", Version(), "tez", c.tez.Version, "container", c.ContainerID, "pid", os.Getpid())
	return umbilical.Dial(ctx, umbilical.Options{
		Address:      c.AMAddress,
		ContainerID:  c.ContainerID,
		Token:        c.jobToken,
		Config:       c.settings.Early(),
		TaskCounters: c.tez.TaskCounters,
		Log:          c.log,
	})
}

// serve runs tasks, and returns why it cannot or need not go on.
func (c *container) serve(ctx context.Context, am *umbilical.Client, extra *ipo.Catalog) error {
	// An error of the defaults comes up again, in the task that needs them.
	var preload sync.WaitGroup
	preload.Go(func() { _ = c.settings.Preload() })
	defer preload.Wait()

	catalog := stock.Catalog(c.files, shuffle.Service{Port: c.ServicePort, Token: c.jobToken, DataInEvents: c.tez.DataInEvents})
	if extra != nil {
		c.files.Offer(catalog)
		for class, twin := range extra.All() {
			catalog.Add(class, twin)
		}
	}
	err := child.Run(ctx, child.Options{
		AM: am,
		Task: ipo.Task{
			AppAttempt: c.AppAttempt,
			User:       c.User,
			Host:       c.Host,
			WorkDir:    c.WorkDir,
			LocalDirs:  c.LocalDirs,
			Memory:     cmp.Or(c.MaxHeap, defaultHeap),
			Config:     c.settings,
			Catalog:    catalog,
			Log:        c.log,
		},
		Begin:    c.begin,
		Localize: c.localize,
		Accepted: c.accept,
		HasJVM:   !c.program,
		Obstacle: c.obstacle,

		OutOfMemory: exitOutOfMemory,
		ContainerID: c.ContainerID,
	})
	if handOver, ok := errors.AsType[*child.HandOver](err); ok {
		return c.handOver(ctx, am, handOver)
	}
	return err
}

// accept is called once it is settled that Go runs a task.
func (c *container) accept(task *umbilical.Task) {
	admitGroup()
	c.record(task, jvm.Native, ipo.Unsupported{})
}

// begin sets the container's services up for a task.
func (c *container) begin(task *umbilical.Task) (end func()) {
	c.logs.switchTo("syslog_" + task.Attempt.String())
	if task.Credentials != nil {
		c.credentials = task.Credentials
		c.files.SetCredentials(c.credentials)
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
