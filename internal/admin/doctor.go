package admin

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/tezling/tezling/internal/site/bundles"
	"github.com/tezling/tezling/internal/site/findings"
	"github.com/tezling/tezling/internal/site/sites"
	"github.com/tezling/tezling/internal/wire/kerberos"
)

// reinstall is the fix for whatever the install command would put right.
const reinstall = "run `tezling install`, and use the settings that it prints"

// Diagnosis is the report of the doctor command.
type Diagnosis struct {
	Healthy  bool               `json:"healthy"` // no check failed
	Findings []findings.Finding `json:"findings"`
}

func (d *Diagnosis) String() string { return findings.Format(d.Findings) }

// Doctor checks whether a job with the site's settings would run on tezling. It
// changes nothing. The error, which comes with a diagnosis, is the reason why
// the cluster's files could not be checked.
func (s *Site) Doctor(ctx context.Context) (*Diagnosis, error) {
	found, err := s.checkFiles(ctx)
	found = slices.Concat(s.checkSiteFiles(), found, s.checkProtection(), s.checkShuffleTLS(), s.missingTezSite(),
		s.checkURIs(), s.checkHook(), s.checkEnvironment(), s.checkMemory(), s.checkSwitches(), s.checkKeys(), s.checkHiveSettings(), s.checkWaits())
	if err := s.Config.Err(); err != nil {
		found = append(found, findings.Fail("settings", err.Error(), "correct the site file"))
	}
	return &Diagnosis{Healthy: !slices.ContainsFunc(found, func(f findings.Finding) bool { return f.Status == findings.Failed }), Findings: found}, err
}

func (s *Site) checkFiles(ctx context.Context) ([]findings.Finding, error) {
	const unchecked = "; the bundle and Tez are not checked"
	files, err := s.login()
	if err != nil {
		return []findings.Finding{findings.Fail("login", err.Error()+unchecked, "correct the environment")}, err
	}
	defer files.Close()
	found := files.checkLogin()
	root, err := files.Stat(ctx, files.Config, "/")
	if err = sites.Classify(err); err != nil {
		message, fix := err.Error(), "check fs.defaultFS in core-site.xml, and that `hdfs dfs -ls /` works from here"
		if failed, ok := errors.AsType[*kerberos.Error](err); ok {
			message, fix = "the NameNode needs a Kerberos login", failed.Fix
		} else if errors.Is(err, sites.ErrUnsupported) {
			fix = "none yet: tasks that use it run on the JVM. To go on regardless, " + byHand
		}
		return append(found, findings.Fail("hdfs", message+unchecked, fix)), err
	}
	reached := findings.Pass("hdfs", fmt.Sprintf("reached %s as %s", root.Path, files.User))
	if files.TokenFile != "" { // a token has its own owner
		reached.Message = "reached " + root.Path
	}
	if strings.HasPrefix(root.Path, "file:") {
		reached = findings.Warn("hdfs", "the default file system is this machine's own", "check HADOOP_CONF_DIR, and fs.defaultFS in its core-site.xml")
	}
	found = append(append(found, reached), files.checkNameNodes(ctx)...)
	for _, entry := range s.Bundles() {
		if name, err := sites.URIToPath(entry); err == nil { // checkURIs reports the others
			found = append(found, s.checkBundle(ctx, files, name)...)
		}
	}
	return append(found, s.checkTez(ctx, files)), nil
}

func (s *Site) checkBundle(ctx context.Context, files *store, name string) []findings.Finding {
	fail := func(err error) []findings.Finding {
		return []findings.Finding{findings.Fail("bundle", err.Error(), reinstall)}
	}
	file, err := files.Stat(ctx, files.Config, name)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return fail(fmt.Errorf("%s does not exist, so no job can be submitted", name))
	case err != nil:
		return fail(err)
	case !bundles.IsArchive(name):
		return fail(fmt.Errorf("YARN will not unpack %s, because its name does not end in .tar.gz", name))
	}
	var hasHook bool
	var binary []byte
	err = files.walkArchive(ctx, name, func(member string, content io.Reader) (err error) {
		switch path.Clean(member) {
		case bundles.HookName:
			hasHook = true
		case bundles.BinaryName:
			binary, err = readWhole(content)
		}
		return err
	})
	if err != nil {
		return fail(fmt.Errorf("%s cannot be unpacked: %w", name, err))
	}
	if !hasHook || binary == nil {
		return fail(fmt.Errorf("%s is no bundle: it must hold %s and %s, in no directory", name, bundles.HookName, bundles.BinaryName))
	}
	build, err := bundles.ReadBuild(binary)
	if err != nil {
		return fail(fmt.Errorf("the binary in %s %w", name, err))
	}
	exposure, err := files.Exposure(ctx, file)
	if err != nil {
		return fail(err)
	}
	intact := findings.Pass("bundle", fmt.Sprintf("%s holds tezling for %s", file.Path, build.Platform))
	return slices.Concat([]findings.Finding{intact}, buildFindings(build), exposureFindings(exposure), s.checkHookJar(ctx, files, binary))
}

func buildFindings(b bundles.Build) []findings.Finding {
	if !b.Dynamic {
		return nil
	}
	return []findings.Finding{findings.Warn("bundle", "the binary needs a C library, so a node with an older one stays on the JVM",
		"build it with CGO_ENABLED=0, or take a release, and install again")}
}
