package admin

import (
	"archive/zip"
	"bytes"
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tezling/tezling/internal/hive/plan"
	"github.com/tezling/tezling/internal/site/findings"
)

const (
	hiveCheck = "hive"
	hookClass = "io/github/tezling/hive/Hook.class"
	writeHook = "write the hook with the bundle's own `tezling plugin --hive tezling-hive.jar`, into Hive's auxlib"
)

// checkHiveSettings has nothing to say of a site without hive-site.xml.
func (s *Site) checkHiveSettings() []findings.Finding {
	if s.hive == nil {
		return nil
	}
	return slices.Concat(s.checkHiveEngine(), s.checkHiveHooks())
}

func (s *Site) checkHiveEngine() (found []findings.Finding) {
	switch engine := s.Config.Trimmed("hive.execution.engine", ""); {
	case s.hive == nil:
	case engine == "":
		found = append(found, findings.Warn(hiveCheck, "hive.execution.engine is not set, which before Hive 4.1 means MapReduce", "set it to tez"))
	case !strings.EqualFold(engine, "tez"):
		found = append(found, findings.Warn(hiveCheck, fmt.Sprintf("hive.execution.engine is %q, and tezling runs only Tez's tasks", engine), "set it to tez"))
	}
	if strings.EqualFold(s.Config.Trimmed("hive.execution.mode", ""), "llap") || s.Config.Bool("hive.llap.io.enabled", false) {
		found = append(found, findings.Warn(hiveCheck, "Hive uses LLAP, whose daemons tezling cannot replace, so its queries stay on the JVM",
			"for the sessions that should run in Go, set hive.execution.mode=container and hive.llap.io.enabled=false"))
	}
	return found
}

func (s *Site) checkHiveHooks() []findings.Finding {
	var found findings.Finding
	switch observing := s.Config.Trimmed(assessKey, "") != ""; {
	case !s.namesHook(preHooksKey):
		found = findings.Warn(hiveCheck, preHooksKey+" does not name the hook, so Hive's tasks run on the JVM", "set it to "+s.hooksWithOurs().Value)
	case observing && !s.namesHook(postHooksKey):
		found = findings.Fail(hiveCheck, assessKey+" is set, but nothing is recorded", "add "+plan.Hook+" to "+postHooksKey)
	case observing:
		found = findings.Warn(hiveCheck, "the hook only observes, so Hive's tasks run on the JVM", "to run them in Go, remove "+assessKey)
	default:
		found = findings.Pass(hiveCheck, preHooksKey+" names the hook")
	}
	return []findings.Finding{found}
}

// checkHookJar compares the hook on Hive's class path with the one inside the bundle's binary.
func (s *Site) checkHookJar(ctx context.Context, files *store, binary []byte) []findings.Finding {
	if s.hive == nil || !s.namesHook(preHooksKey) {
		return nil
	}
	var found []findings.Finding
	for _, name := range s.hiveJars() {
		jar := files.readHook(ctx, name)
		switch {
		case jar == nil:
		case bytes.Contains(binary, jar):
			found = append(found, findings.Pass(hiveCheck, name+" is the hook of the bundle's release"))
		default:
			found = append(found, findings.Warn(hiveCheck, name+" is the hook of another release than the bundle's, so more tasks may be handed over", writeHook))
		}
	}
	if found == nil {
		return []findings.Finding{findings.Warn(hiveCheck,
			"the hook is not in $HIVE_HOME/lib, $HIVE_HOME/auxlib, $HIVE_AUX_JARS_PATH or hive.aux.jars.path; a Hive that lacks it fails every query",
			"run this where HiveServer2 runs, with its variables, or "+writeHook)}
	}
	return found
}

// hiveJars lists the jars that Hive's scripts and settings add to its class path, as Hadoop's paths.
func (s *Site) hiveJars() (jars []string) {
	places := slices.Concat(strings.FieldsFunc(s.hive.AuxJars, func(r rune) bool { return r == ',' || r == ':' }), trimmedEntries(s.Config.Get("hive.aux.jars.path", "")))
	if s.hive.Home != "" {
		places = append(places, filepath.Join(s.hive.Home, "lib"), filepath.Join(s.hive.Home, "auxlib"))
	}
	for _, place := range places {
		if strings.Contains(place, ":") && !strings.HasPrefix(place, "file:") {
			jars = append(jars, place)
			continue
		}
		place, _ = filepath.Abs(strings.TrimPrefix(place, "file:"))
		entries, err := os.ReadDir(place)
		if err != nil {
			jars = append(jars, "file:"+place)
		}
		for _, entry := range entries {
			jars = append(jars, "file:"+filepath.Join(place, entry.Name()))
		}
	}
	slices.Sort(jars)
	return slices.DeleteFunc(slices.Compact(jars), func(name string) bool { return !strings.HasSuffix(name, ".jar") })
}

// readHook returns nil for what is not the hook, or cannot be read.
func (s *store) readHook(ctx context.Context, name string) []byte {
	const maxSize = 4 << 20 // many times the hook's
	if info, err := s.Stat(ctx, s.Config, name); err != nil || info.Size > maxSize {
		return nil
	}
	file, err := s.Open(ctx, s.Config, name)
	if err != nil {
		return nil
	}
	defer file.Close()
	content, _ := io.ReadAll(file)
	jar, err := zip.NewReader(bytes.NewReader(content), int64(len(content)))
	if err != nil || !slices.ContainsFunc(jar.File, func(f *zip.File) bool { return f.Name == hookClass }) {
		return nil
	}
	return content
}
