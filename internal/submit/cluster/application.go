package cluster

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/emptypb"

	"github.com/tezling/tezling/internal/base/conf"
	"github.com/tezling/tezling/internal/base/wait"
	"github.com/tezling/tezling/internal/container/jars"
	"github.com/tezling/tezling/internal/site/findings"
	"github.com/tezling/tezling/internal/site/sites"
	"github.com/tezling/tezling/internal/wire/ipc"
	"github.com/tezling/tezling/internal/wire/pb/dagpb"
	"github.com/tezling/tezling/internal/wire/pb/yarnpb"
	"github.com/tezling/tezling/security"
)

const (
	queueKey     = "tez.queue.name"
	startWaitKey = "tez.session.client.timeout.secs"

	confName         = "tez-conf.pb"
	sessionFilesName = "tez.session.local-resources.pb"

	pollPause = 100 * time.Millisecond
	// gracePeriod is how long an AM has to do as it is asked, before YARN kills it.
	gracePeriod = 10 * time.Second
)

// application is one Tez session on YARN.
type application struct {
	*Runner
	config  *conf.Conf // as the AM and the tasks see it
	staging staging

	resources  resources // of every task
	tezArchive bool      // Tez's jars are under tezLink
	tokens     map[string]security.Token
	tokenRoots map[string]bool // the file systems that have been asked for one

	id        *yarnpb.ApplicationId
	submitted bool
	unsaved   *yarnpb.SubmitRequest // until YARN has accepted it, and so would keep it over a failover
	idle      bool                  // the AM has seen a DAG to its end, and can take another
	am        *ipc.Client           // nil until the AM is found, and after it is lost
	amCaller  *ipc.Caller
}

func (a *application) String() string {
	return fmt.Sprintf("application_%d_%04d", a.id.GetClusterTimestamp(), a.id.GetId())
}

// prepare stages all that does not depend on a DAG.
func (a *application) prepare(ctx context.Context, bundle []byte) error {
	libraries := sites.Entries(a.config.Get(sites.LibKey, ""))
	if a.config.Bool("tez.ignore.lib.uris", false) {
		libraries = nil
	} else if len(libraries) == 0 {
		return errors.New(sites.LibKey + " is not set, so no Tez job can start; set TEZ_CONF_DIR to the directory of the site's tez-site.xml")
	}
	var fresh yarnpb.ApplicationRef
	if err := a.rm.call(ctx, "getNewApplication", new(emptypb.Empty), &fresh); err != nil {
		return err
	}
	a.id, a.amCaller, a.resources = fresh.GetId(), ipc.NewCaller(), resources{}
	if err := a.staging.create(ctx, a.Site(), a.files); err != nil {
		return err
	}
	program, err := a.staging.putBytes(ctx, "program.tar.gz", bundle)
	if err != nil {
		return fmt.Errorf("staging the program: %w", err)
	}
	a.configure(sites.PathToURI(program.GetPath()))
	if a.tezArchive, err = a.staging.addLibraries(ctx, a.resources, libraries); err != nil {
		return fmt.Errorf("%s: %w", sites.LibKey, err)
	}
	if _, err = a.staging.addLibraries(ctx, a.resources, sites.Entries(a.config.Get(sites.AuxKey, ""))); err != nil {
		return fmt.Errorf("%s: %w", sites.AuxKey, err)
	}
	settings := make(map[string]string)
	for key := range a.config.Raw() {
		settings[key] = a.config.Get(key, "")
	}
	encoded, err := proto.Marshal(&dagpb.Settings{Pairs: pairs(settings)})
	if err := cmp.Or(err, a.config.Err()); err != nil {
		return err
	}
	if a.resources[confName], err = a.staging.putBytes(ctx, confName, encoded); err != nil {
		return err
	}

	return a.getSessionTokens(ctx)
}

// configure puts the program in the place of any bundle that the site has.
func (a *application) configure(bundleURI string) {
	settings, notes := a.site.SwitchOn(bundleURI)
	for _, s := range settings {
		a.config.Set(s.Key, s.Value)
	}
	if len(notes) > 0 {
		a.logf("%s", findings.Format(notes))
	}
	a.config.Set(stagingKey, a.staging.dir)
	a.config.Set("tez.am.mode.session", "true")
	a.config.Set("tez.local.mode", "false")
	// The check is of Tez's client library, which has no part in this.
	a.config.Set("tez.am.disable.client-version-check", "true")
	// The AM would linger for a client that has yet to hear of its DAG's end.
	a.config.Set("tez.am.sleep.time.before.exit.millis", "0")
}

// start submits the application, and waits for its AM.
func (a *application) start(ctx context.Context, name string) error {
	files := maps.Clone(a.resources)
	delete(files, sites.LinkName)
	list, err := a.staging.putBytes(ctx, sessionFilesName, ipc.AppendDelimited(nil, &dagpb.LocalResources{Resources: files.sorted()}))
	if err != nil {
		return err
	}
	files[sessionFilesName] = list
	// Any DAG of the session may have conditional groups.
	if files[pluginName], err = a.staging.putBytes(ctx, pluginName, jars.Conditional); err != nil {
		return err
	}
	request := &yarnpb.SubmitRequest{Submission: a.submission(name, files)}
	if err := a.config.Err(); err != nil {
		return err
	}
	a.submitted = true // even a call that fails may have arrived
	a.unsaved = request
	if err := a.rm.submit(ctx, request); err != nil {
		return err
	}
	a.logf("Submitted %s", a)
	return a.connect(ctx)
}

// report asks YARN how the application stands. It submits it again to a
// ResourceManager that took over before the last one had saved it.
func (a *application) report(ctx context.Context) (*yarnpb.Report, error) {
	report, err := a.rm.report(ctx, a.id)
	if a.unsaved != nil && threw(err, "ApplicationNotFoundException") {
		a.logf("Submitting %s again, since the ResourceManager has lost it", a)
		return &yarnpb.Report{State: yarnpb.Report_NEW.Enum()}, a.rm.submit(ctx, a.unsaved)
	}
	if report.GetState() >= yarnpb.Report_ACCEPTED {
		a.unsaved = nil
	}
	return report, err
}

func (r resources) sorted() (list []*dagpb.LocalResource) {
	for _, name := range slices.Sorted(maps.Keys(r)) {
		list = append(list, r[name])
	}
	return list
}

func isOver(report *yarnpb.Report) bool { return report.GetState() >= yarnpb.Report_FINISHED }

func (a *application) hasEnded(ctx context.Context) bool {
	report, err := a.rm.report(ctx, a.id)
	return threw(err, "ApplicationNotFoundException") || err == nil && isOver(report)
}

// stop ends the application. Only an AM that is asked gently reports success to YARN.
func (a *application) stop(ctx context.Context, gently bool) error {
	defer a.hangUp()
	if !a.submitted || gently && a.shutDown(ctx) {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, cleanupTimeout)
	defer cancel()
	if err := a.rm.kill(ctx, a.id); err != nil {
		return fmt.Errorf("%s may still be running; end it with `yarn application -kill %[1]s`: %w", a, err)
	}
	return nil
}

func (a *application) shutDown(ctx context.Context) (ended bool) {
	ctx, cancel := context.WithTimeout(ctx, gracePeriod)
	defer cancel()
	// The AM may exit before it replies.
	_ = a.callAM(ctx, "shutdownSession", new(emptypb.Empty), new(emptypb.Empty))
	for !a.hasEnded(ctx) {
		if wait.Sleep(ctx, pollPause) != nil {
			return false
		}
	}
	return true
}
