package main

import (
	"archive/zip"
	"bufio"
	"context"
	"errors"
	"fmt"
	"html"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"time"
)

const (
	clusterScript = "scripts/minicluster.sh"
	clusterSite   = "scripts/cluster/conf/minicluster-site.xml"
	runnerSource  = "scripts/conformance/Runner.java"
)

// runSuite runs a suite, which starts a cluster of its own, in a new directory.
func (o options) runSuite(ctx context.Context, class, dir string, add func(method)) (err error) {
	// The script's stop command ends whatever works under yarn/.
	work := filepath.Join(dir, "yarn")
	if err := os.MkdirAll(work, 0o777); err != nil {
		return err
	}
	classpath, err := layOutClasspath(ctx, dir)
	if err != nil {
		return err
	}
	if err := o.writeSite(ctx, class, dir); err != nil {
		return err
	}
	root, err := os.Getwd()
	if err != nil {
		return err
	}
	log, err := os.Create(filepath.Join(dir, "suite.log"))
	if err != nil {
		return err
	}
	defer log.Close()

	// The script passes these on to java, where the last class path wins.
	cmd := exec.CommandContext(ctx, filepath.Join(root, clusterScript), "java", "-cp", classpath,
		"-Dminicluster.log.level=INFO", "-Djava.io.tmpdir="+work, filepath.Join(root, runnerSource), class, o.Methods)
	cmd.Dir, cmd.Stderr = work, log
	resume, errIn := cmd.StdinPipe()
	results, errOut := cmd.StdoutPipe()
	if err := errors.Join(errIn, errOut, cmd.Start()); err != nil {
		return err
	}
	defer func() {
		_, errStop := output(context.WithoutCancel(ctx), clusterScript, "stop", dir)
		_ = cmd.Wait() // it has been waited for, unless an error came first
		err = errors.Join(err, errStop)
	}()
	if err := os.WriteFile(filepath.Join(dir, "pid"), []byte(strconv.Itoa(cmd.Process.Pid)), 0o666); err != nil {
		return err
	}

	logs := newContainerLogs(work)
	lines := bufio.NewScanner(results)
	lines.Buffer(nil, 16<<20)
	for start := time.Now(); lines.Scan(); start = time.Now() {
		fields := strings.Split(lines.Text(), "\t")
		if len(fields) != 3 { // the JVM itself prints here too
			fmt.Fprintln(log, lines.Text())
			continue
		}
		m := method{name: fields[0], outcome: fields[1], failure: fields[2], took: time.Since(start)}
		if m.evidence, err = logs.news(); err != nil {
			return err
		}
		add(m)
		fmt.Fprintln(resume)
	}
	if err := lines.Err(); err != nil {
		return err
	}
	if err := cmd.Wait(); err != nil {
		return fmt.Errorf("the JVM of %s: %w", class, err)
	}
	late, err := logs.news()
	if late.sawJVM() && o.Runtime != "jvm" {
		add(method{name: "(after the last method)", outcome: "passed", evidence: late})
	}
	return err
}

// layOutClasspath returns the class path of a suite, which its cluster gives to
// the containers too. The suites' jar is unpacked, as some write beside their classes.
func layOutClasspath(ctx context.Context, dir string) (string, error) {
	libraries, err := output(ctx, clusterScript, "classpath")
	if err != nil {
		return "", err
	}
	last := libraries[strings.LastIndexByte(libraries, ':')+1:]
	testJars := filepath.Join(last, "..", "..", "test")
	found, _ := filepath.Glob(filepath.Join(testJars, "tez-tests-*-tests.jar"))
	if len(found) != 1 {
		return "", fmt.Errorf("%s must hold one tez-tests jar, and has %d", testJars, len(found))
	}
	jar, err := zip.OpenReader(found[0])
	if err != nil {
		return "", err
	}
	defer jar.Close()
	classes := filepath.Join(dir, "classes")
	// The cluster's own entries come early, for their log4j.properties.
	return strings.Join([]string{filepath.Join(dir, "conf"), libraries, classes, testJars + "/*"}, ":"), os.CopyFS(classes, jar)
}

// writeSite gives a suite the mini cluster's settings, and selects the runtime.
// The suites build their own configurations, so site files are the only way in.
func (o options) writeSite(ctx context.Context, class, dir string) error {
	retention := "0"
	if strings.HasSuffix(class, ".TestMRRJobs") { // which sets a delay of its own, so its logs would really go
		retention = "3600"
	}
	settings := [][2]string{
		{"tez.task.launch.cluster-default.cmd-opts", "-Djava.net.preferIPv4Stack=true -Xlog:gc:file=<LOG_DIR>/" + jvmMark},
		// A suite starts dozens of AMs, which spend most of their lives loading classes.
		{"tez.am.launch.cmd-opts", "-XX:+UseSerialGC -XX:-UsePerfData -XX:+UnlockDiagnosticVMOptions -XX:-BytecodeVerificationRemote"},
		// A stopping NodeManager waits for its timers. These expire at once, and delete nothing.
		{"yarn.nodemanager.log.retain-seconds", retention},
		{"yarn.nodemanager.delete.debug-delay-sec", "-1"},
		{"yarn.nodemanager.process-kill-wait.ms", "0"},
	}
	if o.Runtime != "jvm" {
		bundle := filepath.Join(dir, "bundle.tar.gz")
		if _, err := output(ctx, o.Binary, "bundle", bundle); err != nil {
			return err
		}
		if _, err := output(ctx, "tar", "-xzf", bundle, "-C", dir); err != nil {
			return err
		}
		settings = append(settings, [2]string{"tez.task.launch.env", "BASH_ENV=" + filepath.Join(dir, "hook.sh")})
		settings = append(settings, [2]string{"tezling.max.native.attempts", "0"}) // the suites fail attempts on purpose
	}
	base, err := os.ReadFile(clusterSite)
	if err != nil {
		return err
	}
	site, _, _ := strings.Cut(string(base), "</configuration>")
	for _, s := range settings {
		site += fmt.Sprintf("  <property><name>%s</name><value>%s</value></property>\n", s[0], html.EscapeString(s[1]))
	}
	site += "</configuration>\n"
	// Each project's defaults override the site files that were loaded before them.
	errs := []error{os.Mkdir(filepath.Join(dir, "conf"), 0o777)}
	for _, project := range []string{"core", "hdfs", "yarn", "mapred", "tez"} {
		errs = append(errs, os.WriteFile(filepath.Join(dir, "conf", project+"-site.xml"), []byte(site), 0o666))
	}
	return errors.Join(errs...)
}

func output(ctx context.Context, program string, args ...string) (string, error) {
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Stderr = os.Stderr
	out, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("%s: %w", cmd, err)
	}
	return strings.TrimSpace(string(out)), nil
}
