// Command recordcases records stock Hive's answers in scripts of cases, which package hivecases
// describes. Run it in the repository's root, with TEZLING_CLUSTER set.
//
//	go run ./scripts/recordcases [-zone ZONE] SCRIPT...
//	go run ./scripts/recordcases [-zone ZONE] [-seed N] -random COUNT
//	go run ./scripts/recordcases [-seed N] [-random COUNT] -release VERSION FOLDER
//
// Each case runs in both engines, with and without the cost-based optimizer, which adds most casts.
// With -random it makes up the cases, and prints those on which Go differs from Hive. With -release
// it records all scripts of expressions on that release, unless the folder has them, and prints the same.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tezling/tezling/internal/testkit/hivecases"
	"github.com/tezling/tezling/internal/testkit/minicluster"
)

func main() {
	zone := flag.String("zone", "UTC", "the time zone of Hive's JVMs, which must change no answer")
	random := flag.Int("random", 0, "how many random expressions to compare")
	seed := flag.Uint64("seed", 1, "what the random expressions follow from")
	release := flag.String("release", "", "the release of Hive to hold Go to")
	flag.Parse()
	if *release != "" {
		exitOn(onRelease(*release, flag.Arg(0), *random, *seed))
		return
	}
	work := func(r *recorder) error { return recordFiles(r, flag.Args()) }
	if *random > 0 {
		work = func(r *recorder) error { return compareRandom(r, casesFolder, *random, *seed) }
	}
	exitOn(withHive(context.Background(), "", *zone, work))
}

func exitOn(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func onRelease(release, folder string, random int, seed uint64) error {
	if !isRecorded(folder) {
		err := withHive(context.Background(), release, "UTC", func(r *recorder) error { return recordCopy(r, folder, random, seed) })
		if err != nil {
			return err
		}
	}
	return checkRelease(folder, release)
}

func withHive(ctx context.Context, release, zone string, work func(*recorder) error) error {
	dir, err := os.MkdirTemp("", "recordcases-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	hive, err := startHive(ctx, dir, release, zone)
	if err != nil {
		return err
	}
	err = work(&recorder{ctx: ctx, hive: hive, dir: dir})
	_, closeErr := hive.Close()
	return errors.Join(err, closeErr)
}

func recordFiles(r *recorder, files []string) (err error) {
	files = slices.DeleteFunc(files, func(file string) bool { return filepath.Base(file) == hivecases.TableFile })
	for len(files) > 0 && err == nil {
		folder := filepath.Dir(files[0])
		inFolder := func(file string) bool { return filepath.Dir(file) == folder }
		these := slices.DeleteFunc(slices.Clone(files), func(file string) bool { return !inFolder(file) })
		files = slices.DeleteFunc(files, inFolder)
		err = recordFolder(r, folder, these)
	}
	return err
}

func startHive(ctx context.Context, dir, release, zone string) (*minicluster.Hive, error) {
	classes, err := compileHook(ctx, dir)
	if err != nil {
		return nil, err
	}
	cluster, err := minicluster.Open(ctx)
	if err != nil {
		return nil, err
	}
	return cluster.StartHive(ctx, minicluster.HiveOptions{
		Runtime: minicluster.JVM, Release: release,
		Env: []string{"HIVE_AUX_JARS_PATH=" + classes, "JAVA_OPTS=-XX:TieredStopAtLevel=1 -Duser.timezone=" + zone},
		Settings: map[string]string{
			"hive.exec.pre.hooks":                   "io.github.tezling.hive.Trees",
			"cases.trees":                           filepath.Join(dir, "trees"),
			"cases.columns":                         "id",
			"hive.tez.java.opts":                    "-Xmx800m -XX:TieredStopAtLevel=1 -XX:+UseSerialGC -Duser.timezone=" + zone,
			"hive.local.time.zone":                  hivecases.Zone,
			"hive.optimize.ppd":                     "false",
			"hive.strict.checks.type.safety":        "false",
			"hive.strict.timestamp.conversion":      "false",
			"hive.query.reexecution.enabled":        "false",
			"hive.stats.autogather":                 "false",
			"hive.vectorized.reuse.scratch.columns": "false",
			"tez.am.task.max.failed.attempts":       "1",
		},
	})
}

// compileHook compiles Trees.java with the hook's present sources.
func compileHook(ctx context.Context, dir string) (classes string, err error) {
	hive, err := minicluster.MiniHive(ctx, "classpath")
	if err != nil {
		return "", err
	}
	hadoop, err := exec.CommandContext(ctx, "scripts/minicluster.sh", "classpath").Output()
	if err != nil {
		return "", fmt.Errorf("finding Hadoop's class path: %w", err)
	}
	classes = filepath.Join(dir, "classes")
	javac := exec.CommandContext(ctx, "javac", "--release", "8", "-proc:none", "-nowarn", "-d", classes, "-sourcepath", "java/hive",
		"-cp", strings.TrimSpace(string(hadoop))+":"+hive, "scripts/recordcases/Trees.java")
	javac.Stderr = os.Stderr
	err = javac.Run()
	if err != nil {
		return "", err
	}
	// With an empty list, the hook exports the calls that differ too.
	return classes, os.WriteFile(filepath.Join(classes, strings.TrimPrefix(differencesFile, "java/hive/")), nil, 0o644)
}

func recordFolder(r *recorder, folder string, files []string) (err error) {
	r.table, err = hivecases.ReadTable(folder)
	if err != nil {
		return err
	}
	scripts := make([]hivecases.Script, len(files))
	for i, file := range files {
		scripts[i], err = hivecases.ReadScript(file)
		if err != nil {
			return err
		}
	}
	err = r.record(slices.DeleteFunc(slices.Concat(scripts...), (*hivecases.Case).IsComment))
	for i, file := range files {
		if err == nil {
			err = os.WriteFile(file, []byte(scripts[i].String()), 0o644)
		}
	}
	return err
}
