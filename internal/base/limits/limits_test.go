package limits

import (
	"fmt"
	"log/slog"
	"runtime"
	"runtime/debug"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/tezling/tezling/internal/base/conf"
	"github.com/tezling/tezling/internal/base/memory"
)

const (
	mb        = 1 << 20
	version1  = "1 0 0:1 / /cg/memory rw - cgroup cgroup rw,memory\n2 0 0:2 / /cg/cpu,cpuacct rw shared:1 - cgroup cgroup rw,cpu,cpuacct\n"
	version2  = "3 0 0:3 / /cg rw - cgroup2 cgroup2 rw\n"
	unlimited = "9223372036854771712\n"
)

func tree(files map[string]string) fstest.MapFS {
	root := fstest.MapFS{}
	for name, content := range files {
		root[name] = &fstest.MapFile{Data: []byte(content)}
	}
	return root
}

func TestReadCgroups(t *testing.T) {
	for name, c := range map[string]struct {
		files map[string]string
		want  Cgroups
	}{
		"none": {},
		"version 1": {map[string]string{
			"proc/self/cgroup": "3:cpuset:/\n2:cpu,cpuacct:/yarn/c_1\n1:memory:/yarn/c_1\n0::/\n", "proc/self/mountinfo": version2 + version1,
			"cg/memory/memory.limit_in_bytes": unlimited, "cg/memory/yarn/memory.limit_in_bytes": "900\n", "cg/memory/yarn/c_1/memory.limit_in_bytes": "500\n",
			"cg/cpu,cpuacct/yarn/c_1/cpu.shares": "3072\n", "cg/cpu,cpuacct/yarn/c_1/cpu.cfs_quota_us": "-1\n", "cg/cpu,cpuacct/yarn/c_1/cpu.cfs_period_us": "100000\n",
		}, Cgroups{500, "/cg/memory/yarn/c_1/memory.limit_in_bytes", 0, 3, true}},
		"version 2, capped from above": {map[string]string{
			"proc/self/cgroup": "0::/yarn/c_1\n", "proc/self/mountinfo": version2,
			"cg/yarn/memory.max": "400\n", "cg/yarn/c_1/memory.max": "500\n",
			"cg/yarn/cpu.max": "150000 100000\n", "cg/yarn/c_1/cpu.max": "max 100000\n", "cg/yarn/c_1/cpu.weight": "400\n",
		}, Cgroups{400, "/cg/yarn/memory.max", 2, 4, false}},
		"the NodeManager's own": {map[string]string{
			"proc/self/cgroup": "0::/nm.service\n", "proc/self/mountinfo": version2,
			"cg/nm.service/memory.max": "max\n", "cg/nm.service/cpu.weight": "1000\n",
		}, Cgroups{}},
		"a mounted subtree": {map[string]string{
			"proc/self/cgroup": "1:memory:/docker/x\n", "proc/self/mountinfo": `1 0 0:1 /docker/x /c\040g rw - cgroup cgroup rw,memory`,
			"c g/memory.limit_in_bytes": "700",
		}, Cgroups{Memory: 700, MemoryFile: "/c g/memory.limit_in_bytes"}},
	} {
		if got := ReadCgroups(tree(c.files), "c_1"); got != c.want {
			t.Errorf("%s: got %+v, want %+v", name, got, c.want)
		}
	}
}

func FuzzReadCgroups(f *testing.F) {
	f.Add("1:memory:/a/../..\n0::/b", version1+version2, "12 3")
	f.Fuzz(func(t *testing.T, groups, mounts, value string) {
		c := ReadCgroups(tree(map[string]string{"proc/self/cgroup": groups, "proc/self/mountinfo": mounts, "cg/memory.max": value, "cg/cpu.max": value}), "b")
		if c.Memory < 0 || c.Share < 0 {
			t.Errorf("got %+v", c)
		}
	})
}

func TestFind(t *testing.T) {
	for _, c := range []struct {
		cgroup, heap int64
		key, value   string
		want         string // the limit, the known one and the budget
	}{
		{0, 819, "", "", "1024 0 819"},
		{0, 102, "", "", "128 0 102"},
		{0, 1024, "", "", "1024 0 1000"},
		{0, 900, "", "", "900 0 876"},
		{0, 1433, "tez.container.max.java.heap.fraction", "-1", "2048 0 1433"},
		{96, 819, "", "", "96 96 72"},
		{1024, 819, "", "", "1024 1024 819"},
		{8192, 819, "", "", "1024 8192 819"},
		{96, 819, limitKey, " 2G ", "2048 2048 1638"},
		{0, 819, limitKey, "512", "with a unit"},
		{0, 819, limitKey, "lots", limitKey},
	} {
		l, err := Find(conf.New(map[string]string{c.key: c.value}), Cgroups{Memory: c.cgroup * mb}, c.heap*mb)
		got := fmt.Sprint(l.Memory.Bytes/mb, l.Known.Bytes/mb, l.Budget/mb)
		if got != c.want && (err == nil || !strings.Contains(err.Error(), c.want)) {
			t.Errorf("%+v: got %s, %v", c, got, err)
		}
	}
}

func TestThreads(t *testing.T) {
	const vcores = "tez.task.resource.cpu.vcores"
	for _, c := range []struct {
		cgroups    Cgroups
		key, value string
		want       int
	}{
		{Cgroups{}, "", "", 1},
		{Cgroups{}, vcores, "2", 2},
		{Cgroups{}, HiveCoresKey, "2", 2},
		{Cgroups{}, HiveCoresKey, "-1", 1},
		{Cgroups{Quota: 1}, vcores, "2", 1},
		{Cgroups{Share: 2}, "", "", 2},
		{Cgroups{Share: 1}, vcores, "2", 1},
		{Cgroups{Share: 1}, ThreadsKey, "10000", 10000},
	} {
		if l, err := Find(conf.New(map[string]string{c.key: c.value}), c.cgroups, 819*mb); err != nil || l.Threads != min(c.want, runtime.NumCPU()) {
			t.Errorf("%+v: got %d, %v", c, l.Threads, err)
		}
	}
}

func TestVirtualTrap(t *testing.T) {
	off := conf.New(map[string]string{"yarn.nodemanager.vmem-check-enabled": "false"})
	roomy, _ := VirtualTrap(conf.New(nil), 1024)
	unchecked, _ := VirtualTrap(off, 512)
	cause, fix := VirtualTrap(conf.New(nil), 512)
	if roomy+unchecked != "" || !strings.Contains(cause, "allowed 1075 MB") || !strings.Contains(fix, "ratio to 4") {
		t.Errorf("got %q, %q, %q and %q", roomy, unchecked, cause, fix)
	}
}

func TestGuardEscalatesOnlyAgainstAKnownLimit(t *testing.T) {
	defer debug.SetMemoryLimit(debug.SetMemoryLimit(-1))
	for cgroup, want := range map[int64]string{0: "- press press press press press -", 4000 * mb: "- press press fail press exit -"} {
		found, _ := Find(conf.New(nil), Cgroups{Memory: cgroup}, 4000*mb)
		var used int64
		var step string
		var log strings.Builder
		ledger := memory.NewLedger(0)
		ledger.Open().Note(memory.Table, 3000*mb)
		g := &Guard{
			Limits: found, Ledger: ledger, Resident: func() (int64, int64) { return used * mb, 500 * mb },
			Log: slog.New(slog.NewTextHandler(&log, nil)), LogInterval: time.Hour,
			Exit: func(error) { step = "exit" },
			Fail: func(err error) {
				step = "fail"
				if text := err.Error(); !strings.Contains(text, "join table 3000.0 MiB, child processes 500.0 MiB") || !strings.Contains(text, sizeKey) {
					t.Error(text)
				}
			},
		}
		var steps []string
		for _, used = range []int64{3000, 3400, 3710, 3720, 3730, 3900, 100} {
			step = "-"
			g.sample()
			if step == "-" && ledger.Open().Pressed() {
				step = "press"
			}
			g.collector.Wait()
			steps = append(steps, step)
		}
		if got := strings.Join(steps, " "); got != want || g.Peak() != 3900*mb || strings.Count(log.String(), "resident=") != 1 {
			t.Errorf("got %q, want %q; the peak is %d, and the log %q", got, want, g.Peak(), &log)
		}
	}
}

func TestOwnCgroupReplacesTheGuess(t *testing.T) {
	if l, err := Find(conf.New(nil), Cgroups{Memory: 4096 * mb, Own: true}, 200*mb); err != nil || l.Memory.Bytes != 4096*mb || l.Budget != 200*mb {
		t.Errorf("got %+v, %v", l, err)
	}
}
