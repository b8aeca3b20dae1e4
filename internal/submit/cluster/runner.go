// Package cluster is the runner for YARN. It starts a stock Tez AM as a session, and
// gives it the plans of the SDK and of tezling stream.
package cluster

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"runtime"
	"runtime/debug"
	"strings"
	"time"

	"github.com/tezling/tezling/child/ipo"
	"github.com/tezling/tezling/internal/base/conf"
	"github.com/tezling/tezling/internal/fs/vfs"
	"github.com/tezling/tezling/internal/site/bundles"
	"github.com/tezling/tezling/internal/site/sites"
	"github.com/tezling/tezling/internal/submit/paths"
	"github.com/tezling/tezling/internal/submit/plan"
	"github.com/tezling/tezling/internal/wire/pb/dagpb"
	"github.com/tezling/tezling/security"
)

const binaryEnv = "TEZLING_BINARY"

// Options holds what a job adds to the site's files. Every field may be empty.
type Options struct {
	Name     string            // of the YARN application; the first DAG's by default
	Queue    string            // over tez.queue.name
	Settings map[string]string // over the site's
	Binary   string            // a Linux build of this program; by default $TEZLING_BINARY, or the running one
	// Keytab and Principal choose the Kerberos login. Without a keytab, it is kinit's.
	Keytab, Principal string
	Log               io.Writer // for the application's id, and for warnings
}

// Runner is the [plan.Runner] for YARN. Its DAGs share one application, a Tez
// session. If that has ended, the next DAG starts another.
type Runner struct {
	options Options
	site    *sites.Site
	files   *sites.Store
	rm      *resourceManager
	workDir string
	given   *security.Credentials // by tez.credentials.path; may be nil
	app     *application          // nil while there is none
}

// New finds the cluster through HADOOP_CONF_DIR and TEZ_CONF_DIR.
func New(options Options) (*Runner, error) {
	site, err := sites.Load(os.Getenv("HADOOP_CONF_DIR"), os.Getenv("TEZ_CONF_DIR"), nil)
	if err != nil {
		return nil, fmt.Errorf("no cluster was found: %w", err)
	}
	site.Keytab, site.Principal = options.Keytab, options.Principal
	for key, value := range options.Settings {
		site.Config.Set(key, value)
	}
	if options.Queue != "" {
		site.Config.Set(queueKey, options.Queue)
	}
	r := &Runner{options: options, site: site}
	if r.files, err = site.Login(); err != nil {
		return nil, err
	}
	r.rm, err = newResourceManager(site, r.files)
	if err := cmp.Or(err, r.readCredentials()); err != nil {
		return nil, errors.Join(err, r.files.Close())
	}
	root, _ := vfs.SplitPath(site.Config.Trimmed("fs.defaultFS", "file:") + "/")
	r.workDir = root + strings.TrimSuffix(site.Config.Trimmed("dfs.user.home.dir.prefix", "/user"), "/") + "/" + r.files.User
	return r, nil
}

// Site implements [plan.Runner].
func (r *Runner) Site() plan.Site {
	// The AM lists and commits by a payload alone, and S3A cannot start without these defaults.
	stated := map[string]string{"fs.s3a.impl": "org.apache.hadoop.fs.s3a.S3AFileSystem", "fs.s3a.buffer.dir": "${env.LOCAL_DIRS}/s3a"}
	maps.Insert(stated, r.site.Config.Raw())
	return plan.Site{Settings: r.files.Config, Stated: stated, User: r.files.User, WorkDir: r.workDir}
}

// Files returns the way to the DAGs' files.
func (r *Runner) Files() paths.Files { return paths.Files{Set: r.files.Set, Settings: r.files.Config} }

// Check implements [plan.Runner].
func (r *Runner) Check(ctx context.Context, dag *plan.DAG) error { return r.Files().Check(ctx, dag) }

// Run implements [plan.Runner]. Cancelling ctx kills the whole application.
func (r *Runner) Run(ctx context.Context, dag *plan.DAG, report func([]plan.Progress)) (plan.Result, error) {
	result, err := r.run(ctx, dag, report)
	if err == nil {
		return result, nil
	}
	if ctx.Err() != nil {
		if err = context.Cause(ctx); !errors.Is(err, ctx.Err()) {
			err = fmt.Errorf("%w: %w", ctx.Err(), err)
		}
	}
	if r.app != nil && (ctx.Err() != nil || !r.app.idle) {
		err = r.kill(ctx, err)
	}
	return result, err
}

// kill ends the application, and adds that to the cause.
func (r *Runner) kill(ctx context.Context, cause error) error {
	app := r.app
	if err := r.end(ctx, false); err != nil {
		return errors.Join(cause, err)
	}
	if !app.submitted || ctx.Err() == nil {
		return cause
	}
	// Until its next heartbeat a node lets the tasks run, and they could make their directories again.
	time.Sleep(2 * app.config.IntMillis("yarn.resourcemanager.nodemanagers.heartbeat-interval-ms", 1000))
	return fmt.Errorf("%w; %s was killed", cause, app)
}

func (r *Runner) run(ctx context.Context, dag *plan.DAG, report func([]plan.Progress)) (plan.Result, error) {
	if err := r.inspect(ctx, dag); err != nil {
		return plan.Result{}, err
	}
	if r.app != nil && r.app.hasEnded(ctx) { // as an idle session does
		if err := r.end(ctx, false); err != nil {
			r.logf("warning: %v", err)
		}
	}
	fresh := r.app == nil
	if fresh {
		bundle, err := r.program()
		if err != nil {
			return plan.Result{}, err
		}
		r.app = &application{Runner: r, config: conf.Over(r.site.Config)}
		if err := r.app.prepare(ctx, bundle); err != nil {
			return plan.Result{}, err
		}
	}
	groups, err := r.app.stageGroups(ctx, dag)
	if err != nil {
		return plan.Result{}, err
	}
	managed, err := dag.Managed(groups.records)
	if err != nil {
		return plan.Result{}, err
	}
	// This comes first, so that the ResourceManager renews the DAG's tokens too.
	message, err := r.app.encode(ctx, managed)
	if err == nil && fresh {
		err = r.app.start(ctx, cmp.Or(r.options.Name, dag.Name))
	}
	if err != nil {
		return plan.Result{}, err
	}
	r.app.idle = false
	result, err := r.app.runDAG(ctx, managed, &dagpb.SubmitRequest{Plan: message, AmResources: groups.amResources()}, report)
	failure, failed := errors.AsType[*plan.Failure](err)
	if failed {
		blameControl(dag, failure)
	}
	r.app.idle = err == nil || failed
	if r.app.idle {
		result.Choices = r.app.choices(context.WithoutCancel(ctx), dag, groups)
	}
	return result, err
}

// Close implements [plan.Runner].
func (r *Runner) Close() error {
	err := r.end(context.Background(), true)
	r.rm.hangUp()
	return errors.Join(err, r.files.Close())
}

func (r *Runner) end(ctx context.Context, gently bool) error {
	app := r.app
	if app == nil {
		return nil
	}
	r.app = nil
	ctx = context.WithoutCancel(ctx)
	return errors.Join(app.stop(ctx, gently), app.staging.remove(ctx))
}

// inspect refuses the paths that would send a task to the JVM.
func (r *Runner) inspect(ctx context.Context, dag *plan.DAG) error {
	for _, path := range pathsOf(dag) {
		err := r.files.Inspect(ctx, r.files.Config, path)
		if _, ok := errors.AsType[*ipo.Unsupported](err); ok {
			err = fmt.Errorf("only Java can use the path %s: %w", path, err)
		}
		if err != nil {
			return sites.Classify(err)
		}
	}
	return nil
}

func pathsOf(dag *plan.DAG) (paths []string) {
	for _, v := range dag.Vertices {
		for _, source := range v.Sources {
			paths = append(paths, source.Paths...)
		}
		for _, sink := range v.Sinks {
			if sink.Path != "" {
				paths = append(paths, sink.Path)
			}
		}
	}
	return paths
}

// program packs the binary that the containers run.
func (r *Runner) program() ([]byte, error) {
	const fix = "build it with CGO_ENABLED=0 GOOS=linux and the nodes' GOARCH, and name that file in " + binaryEnv
	path := cmp.Or(r.options.Binary, os.Getenv(binaryEnv))
	if path == "" {
		self, err := os.Executable()
		if err != nil {
			return nil, err
		}
		// The Linux build in a release stands in for the tezling command alone.
		info, ok := debug.ReadBuildInfo()
		isCommand := ok && info.Path == bundles.Module+"/cmd/tezling"
		if path, err = bundles.LinuxBuild(runtime.GOOS, self); err != nil || path != self && !isCommand {
			return nil, fmt.Errorf("the nodes need a Linux build of this program: %s", fix)
		}
	}
	binary, err := os.ReadFile(path)
	if err != nil {
		return nil, fmt.Errorf("reading the program for the nodes: %w", err)
	}
	build, err := bundles.ReadBuild(binary)
	if err != nil {
		return nil, fmt.Errorf("%s %w: %s", path, err, fix)
	}
	if build.Dynamic {
		r.logf("warning: the program needs this machine's C library on every node; CGO_ENABLED=0 builds one that does not")
	}
	return bundles.Pack(binary)
}

func (r *Runner) logf(format string, args ...any) {
	if r.options.Log != nil {
		_, _ = fmt.Fprintf(r.options.Log, format+"\n", args...)
	}
}
