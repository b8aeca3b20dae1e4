package limits

import (
	"io/fs"
	"math"
	"path"
	"slices"
	"strconv"
	"strings"
)

// Cgroups is what the kernel allows a process. Zero means no limit.
type Cgroups struct {
	Memory     int64
	MemoryFile string // where that limit is set
	Quota      int    // the cores that the process cannot exceed
	Share      int    // the virtual cores that YARN has weighted it by
	Own        bool   // the memory limit is that of a cgroup named after the container
}

// ReadCgroups reads the calling process's cgroups, of version 1 or 2, from a
// tree that is laid out like /. The limits of any ancestor are caps. A weight
// counts only if the leaf is the container's own, and so was set by YARN.
func ReadCgroups(root fs.FS, containerID string) (c Cgroups) {
	number := func(file string, field int) int64 {
		content, _ := fs.ReadFile(root, file)
		fields := strings.Fields(string(content))
		if field >= len(fields) {
			return 0
		}
		n, _ := strconv.ParseInt(fields[field], 10, 64) // "max" is 0
		return n
	}
	for _, dir := range lineage(root, "memory") {
		for _, file := range []string{path.Join(dir, "memory.limit_in_bytes"), path.Join(dir, "memory.max")} {
			const unlimited = 1 << 60 // version 1 has a huge number for it
			if n := number(file, 0); n > 0 && n < unlimited && (c.Memory == 0 || n < c.Memory) {
				c.Memory, c.MemoryFile, c.Own = n, "/"+file, path.Base(dir) == containerID
			}
		}
	}
	for i, dir := range lineage(root, "cpu") {
		in := func(file string, field int) int64 { return number(path.Join(dir, file), field) }
		quota, period := max(in("cpu.cfs_quota_us", 0), in("cpu.max", 0)), max(in("cpu.cfs_period_us", 0), in("cpu.max", 1))
		if quota > 0 && period > 0 {
			if cores := int(math.Ceil(float64(quota) / float64(period))); c.Quota == 0 || cores < c.Quota {
				c.Quota = cores
			}
		}
		if i == 0 && path.Base(dir) == containerID {
			c.Share = int(max(in("cpu.shares", 0)/1024, in("cpu.weight", 0)/100))
		}
	}
	return c
}

// lineage returns the directories of the process's cgroup for a controller,
// from the leaf up to the mount point.
func lineage(root fs.FS, controller string) (dirs []string) {
	group, version1 := membership(root, controller)
	mounts, _ := fs.ReadFile(root, "proc/self/mountinfo")
	for line := range strings.Lines(string(mounts)) {
		before, after, _ := strings.Cut(line, " - ")
		mount, system := strings.Fields(before), strings.Fields(after)
		if group == "" || len(mount) < 5 || len(system) < 3 {
			continue
		}
		if version1 && (system[0] != "cgroup" || !lists(system[2], controller)) || !version1 && system[0] != "cgroup2" {
			continue
		}
		// Inside Docker, only a subtree is mounted.
		below, ok := strings.CutPrefix(group+"/", strings.TrimSuffix(mount[3], "/")+"/")
		if !ok || !fs.ValidPath(path.Clean(below)) {
			continue
		}
		top := strings.TrimPrefix(strings.ReplaceAll(mount[4], `\040`, " "), "/")
		for below = path.Clean(below); below != "."; below = path.Dir(below) {
			dirs = append(dirs, path.Join(top, below))
		}
		return append(dirs, top)
	}
	return nil
}

// membership returns the process's cgroup in the hierarchy that has a controller.
func membership(root fs.FS, controller string) (group string, version1 bool) {
	content, _ := fs.ReadFile(root, "proc/self/cgroup")
	for line := range strings.Lines(string(content)) {
		switch fields := strings.SplitN(strings.TrimSuffix(line, "\n"), ":", 3); {
		case len(fields) < 3:
		case lists(fields[1], controller):
			return fields[2], true
		case fields[0] == "0":
			group = fields[2]
		}
	}
	return group, false
}

func lists(list, item string) bool { return slices.Contains(strings.Split(list, ","), item) }
