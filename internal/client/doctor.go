package client

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/tezling/tezling/internal/wire/kerberos"
)

// Status is how a check came out.
type Status string

// After a warning, jobs run, but perhaps not as the operator means them to.
const (
	OK      Status = "ok"
	Warning Status = "warning"
	Failed  Status = "failed"
)

// Finding is the result of one check.
type Finding struct {
	Check   string `json:"check"`
	Status  Status `json:"status"`
	Message string `json:"message"`
	Fix     string `json:"fix,omitempty"`
}

func passed(check, message string) Finding       { return Finding{check, OK, message, ""} }
func warning(check, message, fix string) Finding { return Finding{check, Warning, message, fix} }
func failure(check, message, fix string) Finding { return Finding{check, Failed, message, fix} }

// reinstall is the fix for whatever the install command would put right.
const reinstall = "run `tezling install`, and use the settings that it prints"

// Diagnosis is the report of the doctor command.
type Diagnosis struct {
	Healthy  bool      `json:"healthy"` // no check failed
	Findings []Finding `json:"findings"`
}

func (d *Diagnosis) String() string { return formatFindings(d.Findings) }

func formatFindings(findings []Finding) string {
	var out strings.Builder
	for _, f := range findings {
		fmt.Fprintf(&out, "%-8s %-12s %s\n", f.Status, f.Check, printable(f.Message))
		if f.Fix != "" {
			fmt.Fprintf(&out, "%-21s fix: %s\n", "", printable(f.Fix))
		}
	}
	return out.String()
}

// Doctor checks whether a job with the site's settings would run on tezling. It
// changes nothing. The error, which comes with a diagnosis, is the reason why
// the cluster's files could not be checked.
func (s *Site) Doctor(ctx context.Context) (*Diagnosis, error) {
	found, err := s.checkFiles(ctx)
	found = slices.Concat(s.checkSiteFiles(), found, s.checkProtection(), s.checkShuffleTLS(), s.missingTezSite(),
		s.checkURIs(), s.checkHook(), s.checkEnvironment(), s.checkMemory(), s.checkSwitches(), s.checkKeys())
	if err := s.config.Err(); err != nil {
		found = append(found, failure("settings", err.Error(), "correct the site file"))
	}
	return &Diagnosis{Healthy: !slices.ContainsFunc(found, func(f Finding) bool { return f.Status == Failed }), Findings: found}, err
}

func (s *Site) checkFiles(ctx context.Context) ([]Finding, error) {
	const unchecked = "; the bundle and Tez are not checked"
	files, err := s.login()
	if err != nil {
		return []Finding{failure("login", err.Error()+unchecked, "correct the environment")}, err
	}
	defer files.Close()
	found := files.checkLogin()
	root, err := files.Stat(ctx, files.config, "/")
	if err = Classify(err); err != nil {
		message, fix := err.Error(), "check fs.defaultFS in core-site.xml, and that `hdfs dfs -ls /` works from here"
		if failed, ok := errors.AsType[*kerberos.Error](err); ok {
			message, fix = "the NameNode needs a Kerberos login", failed.Fix
		} else if errors.Is(err, ErrUnsupported) {
			fix = "none yet: tasks that use it run on the JVM. To go on regardless, " + byHand
		}
		return append(found, failure("hdfs", message+unchecked, fix)), err
	}
	reached := passed("hdfs", fmt.Sprintf("reached %s as %s", root.Path, files.user))
	if files.tokenFile != "" { // a token has its own owner
		reached.Message = "reached " + root.Path
	}
	if strings.HasPrefix(root.Path, "file:") {
		reached = warning("hdfs", "the default file system is this machine's own", "check HADOOP_CONF_DIR, and fs.defaultFS in its core-site.xml")
	}
	found = append(append(found, reached), files.checkNameNodes(ctx)...)
	for _, entry := range s.bundles() {
		if name, err := uriToPath(entry); err == nil { // checkURIs reports the others
			found = append(found, files.checkBundle(ctx, name)...)
		}
	}
	return append(found, s.checkTez(ctx, files)), nil
}

func (s *store) checkBundle(ctx context.Context, name string) []Finding {
	fail := func(err error) []Finding { return []Finding{failure("bundle", err.Error(), reinstall)} }
	file, err := s.Stat(ctx, s.config, name)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return fail(fmt.Errorf("%s does not exist, so no job can be submitted", name))
	case err != nil:
		return fail(err)
	case !isArchive(name):
		return fail(fmt.Errorf("YARN will not unpack %s, because its name does not end in .tar.gz", name))
	}
	var hasHook bool
	var binary []byte
	err = s.walkArchive(ctx, name, func(member string, content io.Reader) (err error) {
		switch path.Clean(member) {
		case hookName:
			hasHook = true
		case binaryName:
			binary, err = readWhole(content)
		}
		return err
	})
	if err != nil {
		return fail(fmt.Errorf("%s cannot be unpacked: %w", name, err))
	}
	if !hasHook || binary == nil {
		return fail(fmt.Errorf("%s is no bundle: it must hold %s and %s, in no directory", name, hookName, binaryName))
	}
	build, err := readBuild(binary)
	if err != nil {
		return fail(fmt.Errorf("the binary in %s %w", name, err))
	}
	exposure, err := s.exposure(ctx, file)
	if err != nil {
		return fail(err)
	}
	intact := passed("bundle", fmt.Sprintf("%s holds tezling for %s", file.Path, build.Platform))
	return slices.Concat([]Finding{intact}, build.findings(), exposure.findings())
}

func (b Build) findings() []Finding {
	if !b.dynamic {
		return nil
	}
	return []Finding{warning("bundle", "the binary needs a C library, so a node with an older one stays on the JVM",
		"build it with CGO_ENABLED=0, or take a release, and install again")}
}
