package admin

import (
	"bytes"
	"cmp"
	"context"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"regexp"
	"strings"
	"time"

	"github.com/tezling/tezling/internal/site/bundles"
	"github.com/tezling/tezling/internal/site/findings"
	"github.com/tezling/tezling/internal/site/sites"
)

// Installation is a bundle on a cluster, and how to switch it on.
type Installation struct {
	bundles.Build
	URI      string             `json:"uri"`
	SHA256   string             `json:"sha256"`
	Uploaded bool               `json:"uploaded"` // false if it was there already
	Settings []sites.Setting    `json:"settings"`
	Warnings []findings.Finding `json:"warnings"`
	// HiveSettings go into hive-site.xml, once the hook is on Hive's class path.
	HiveSettings []sites.Setting `json:"hive_settings"`
	// HiveStatements switch it on for one user's session, after ADD JAR of the hook.
	HiveStatements []string `json:"hive_statements"`
}

// byHand is the way round [sites.ErrUnsupported].
const byHand = "write the archive with `tezling bundle`, and upload it with `hdfs dfs -put`"

var unsafeInName = regexp.MustCompile(`[^A-Za-z0-9._-]`)

// Install puts a bundle in a directory of the site's, under a name that its
// version and content decide. It never touches an intact bundle, because YARN
// fails the containers of a job whose files change under it.
func (s *Site) Install(ctx context.Context, bundle *bundles.Bundle, dir string) (*Installation, error) {
	if dir == "" {
		return nil, errors.New("--dir cannot be empty")
	}
	if !strings.Contains(dir, ":") && s.Config.Trimmed("fs.defaultFS", "") == "" {
		return nil, errors.New("core-site.xml sets no fs.defaultFS: check HADOOP_CONF_DIR, or give --dir as hdfs://host:port/path")
	}
	installed, err := s.install(ctx, bundle, dir)
	switch {
	case errors.Is(err, sites.ErrUnsupported):
		return nil, fmt.Errorf("%w; %s", err, byHand)
	case errors.Is(err, fs.ErrPermission):
		return nil, fmt.Errorf("%w; choose a directory of your own with --dir, or ask its owner to install", err)
	case err != nil:
		return nil, err
	}
	var notes []findings.Finding
	installed.Settings, notes = s.SwitchOn(installed.URI)
	installed.HiveSettings, installed.HiveStatements = []sites.Setting{s.hooksWithOurs()}, s.statementsFor(installed.URI)
	installed.Warnings = append(installed.Warnings, notes...)
	installed.Warnings = append(installed.Warnings, s.checkHiveEngine()...)
	installed.Warnings = append(installed.Warnings, buildFindings(bundle.Build)...)
	installed.Warnings = append(installed.Warnings, s.missingTezSite()...)
	return installed, s.Config.Err()
}

func (s *Site) install(ctx context.Context, bundle *bundles.Bundle, dir string) (*Installation, error) {
	files, err := s.login()
	if err != nil {
		return nil, err
	}
	defer files.Close()
	sum := sha256.Sum256(bundle.Archive)
	installed := &Installation{Build: bundle.Build, SHA256: hex.EncodeToString(sum[:]), Warnings: []findings.Finding{}}
	dir = strings.TrimSuffix(dir, "/") + "/"
	name := fmt.Sprintf("%stezling-%s-%s.tar.gz", dir, unsafeInName.ReplaceAllString(bundle.Version, "_"), installed.SHA256[:16])

	intact, err := files.holds(ctx, name, bundle.Archive)
	if err == nil && !intact {
		installed.Uploaded, err = true, files.upload(ctx, dir, name, bundle.Archive)
	}
	if err != nil {
		return nil, sites.Classify(err)
	}
	file, err := files.Stat(ctx, files.Config, name)
	if err != nil {
		return nil, sites.Classify(err)
	}
	exposure, err := files.Exposure(ctx, file)
	installed.URI, installed.Warnings = sites.PathToURI(file.Path), append(installed.Warnings, exposureFindings(exposure)...)
	return installed, sites.Classify(err)
}

// holds reports whether a file exists with this content.
func (s *store) holds(ctx context.Context, name string, content []byte) (bool, error) {
	file, err := s.Open(ctx, s.Config, name)
	if errors.Is(err, fs.ErrNotExist) {
		return false, nil
	} else if err != nil {
		return false, err
	}
	defer file.Close()
	stored, err := io.ReadAll(io.LimitReader(file, int64(len(content))+1))
	return bytes.Equal(stored, content), err
}

// upload writes under a temporary name, so that no job ever sees half a bundle.
func (s *store) upload(ctx context.Context, dir, name string, content []byte) error {
	if err := s.MkdirAll(ctx, s.Config, dir); err != nil {
		return err
	}
	temporary := dir + ".tezling-" + rand.Text()
	defer func() {
		// This runs after an interrupt too. What it fails to remove harms no job.
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), 5*time.Second)
		defer cancel()
		_ = s.RemoveAll(ctx, s.Config, temporary)
	}()
	file, err := s.Create(ctx, s.Config, temporary)
	if err != nil {
		return err
	}
	_, err = file.Write(content)
	if err := cmp.Or(err, file.Close()); err != nil {
		return err
	}
	if err := s.Rename(ctx, s.Config, temporary, name); !errors.Is(err, fs.ErrExist) {
		return err
	}
	// Another install was quicker, or the file is damaged.
	if intact, err := s.holds(ctx, name, content); intact || err != nil {
		return err
	}
	if err := s.RemoveAll(ctx, s.Config, name); err != nil {
		return err
	}
	return s.Rename(ctx, s.Config, temporary, name)
}

const hiveAdvice = `
To run Hive's queries in Go, it also needs the hook. This writes it:
  tezling plugin --hive tezling-hive.jar

For all of Hive, put that jar into its auxlib directory, and this into hive-site.xml
(or hiveserver2-site.xml, if that has the setting):
%s
For one user's session, with no administrator and none of the settings above:
  ADD JAR /where/hive/can/read/tezling-hive.jar;
  %s;
`

func properties(settings []sites.Setting) string {
	var out strings.Builder
	for _, s := range settings {
		fmt.Fprintf(&out, "  <property>\n    <name>%s</name>\n    <value>", s.Key)
		_ = xml.EscapeText(&out, []byte(s.Value)) // a Builder cannot fail
		out.WriteString("</value>\n  </property>\n")
	}
	return out.String()
}

// String returns the report of the install command.
func (i *Installation) String() string {
	var out strings.Builder
	verb := "Already installed:"
	if i.Uploaded {
		verb = "Installed"
	}
	fmt.Fprintf(&out, "%s tezling %s for %s\n  %s\n", verb, i.Version, i.Platform, i.URI)
	options := func(title, flag string) {
		var lines []string
		for _, s := range i.Settings {
			lines = append(lines, flag+shellQuote(s.Key+"="+s.Value))
		}
		fmt.Fprintf(&out, "\n%s\n  %s\n", title, strings.Join(lines, " \\\n  "))
	}
	options("For one job, after its name on the command line:", "-D")
	options("For one Hive session, as it starts (SET comes too late):", "--hiveconf ")
	out.WriteString("\nFor every job, in tez-site.xml, in place of any property of the same name:\n")
	out.WriteString(properties(i.Settings))
	fmt.Fprintf(&out, hiveAdvice, properties(i.HiveSettings), strings.Join(i.HiveStatements, ";\n  "))
	if len(i.Warnings) > 0 {
		out.WriteString("\n" + findings.Format(i.Warnings))
	}
	return out.String()
}

var plainWord = regexp.MustCompile(`^[A-Za-z0-9_./:=,@%+-]+$`)

// shellQuote makes text one word for a POSIX shell.
func shellQuote(text string) string {
	if plainWord.MatchString(text) {
		return text
	}
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
}
