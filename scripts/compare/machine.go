package main

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strconv"
	"strings"

	"github.com/tezling/tezling/internal/testkit/minicluster"
)

// describeMachine names the hardware, and the versions that the cluster runs.
func describeMachine(ctx context.Context, c *minicluster.Cluster) string {
	daemons := filepath.Join("/proc", strings.TrimSpace(read(filepath.Join(c.Dir, "pid"))))
	java, _ := os.Readlink(filepath.Join(daemons, "exe"))
	javaVersion, _ := exec.CommandContext(ctx, java, "-version").CombinedOutput()
	sortVersion, _ := exec.CommandContext(ctx, "sort", "--version").Output()
	open, _ := filepath.Glob(filepath.Join(daemons, "fd", "*"))
	var jars string
	for _, fd := range open {
		name, _ := os.Readlink(fd)
		jars += name + "\n"
	}
	memoryKB, _ := strconv.ParseFloat(find(`MemTotal:\s*(\d+)`, read("/proc/meminfo")), 64)
	return fmt.Sprintf("Hardware and versions: %d cores (%s) and %.0f GB; JDK %s, Go %s, Tez %s, Hadoop %s, GNU sort %s.",
		runtime.NumCPU(), find(`model name\s*: (.*)`, read("/proc/cpuinfo")), memoryKB/mb,
		find(`version "(.*?)"`, string(javaVersion)), strings.TrimPrefix(runtime.Version(), "go"),
		find(`/tez-api-(.*)\.jar`, jars), find(`/hadoop-common-([\d.]+)\.jar`, jars), find(`coreutils\) (.*)`, string(sortVersion)))
}

func read(file string) string {
	data, _ := os.ReadFile(file) // what is missing shows as unknown
	return string(data)
}

func find(pattern, text string) string {
	if m := regexp.MustCompile(pattern).FindStringSubmatch(text); m != nil {
		return m[1]
	}
	return "unknown"
}
