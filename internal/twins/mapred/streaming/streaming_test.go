package streaming

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"go.uber.org/goleak"

	"github.com/tezling/tezling/child/ipo"
	"github.com/tezling/tezling/internal/base/conf"
	"github.com/tezling/tezling/internal/base/subprocess"
	"github.com/tezling/tezling/internal/base/writable"
	"github.com/tezling/tezling/internal/testkit/ipotest"
	"github.com/tezling/tezling/internal/twins/mapred"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

type settings = map[string]string

var texts = ipo.Schema{Key: writable.Text.Class, Value: writable.Text.Class}

// repeated is one record many times, alone or as one group.
type repeated struct {
	key, value []byte
	left       int
	err        error
}

func records(n int, value string) *repeated {
	return &repeated{key: []byte("\x01k"), value: writable.AppendText(nil, value), left: n}
}

func (*repeated) Schema() ipo.Schema          { return texts }
func (r *repeated) Err() error                { return r.err }
func (r *repeated) NextKey() ([]byte, bool)   { return r.key, r.left > 0 }
func (r *repeated) NextValue() ([]byte, bool) { r.left--; return r.value, r.left >= 0 }
func (r *repeated) Next() (key, value []byte, ok bool) {
	value, ok = r.NextValue()
	return r.key, value, ok
}

// sink counts records, and keeps the first few as "key=value;".
type sink struct {
	head           string
	records, bytes int
	before         func() error
}

func (s *sink) Write(key, value []byte) error {
	if s.before != nil {
		if err := s.before(); err != nil {
			return err
		}
	}
	key, value = writable.TextContent(key), writable.TextContent(value)
	s.records, s.bytes = s.records+1, s.bytes+len(key)+len(value)
	if s.records <= 10 {
		s.head += fmt.Sprintf("%.200s=%.200s;", key, value)
	}
	return nil
}

type rig struct {
	*testing.T
	*mapred.Task
	ctx         context.Context
	environ     []string
	out         sink
	log, stderr bytes.Buffer
}

func newRig(t *testing.T, job settings) *rig {
	part := ipotest.New(t, settings{"secret.of.the.node": "x"})
	r := &rig{T: t, ctx: part.Ctx, environ: []string{"PATH=/usr/bin:/bin"}}
	r.Task = &mapred.Task{Context: part.Context, Conf: conf.New(job), Split: "hdfs://nn/in:0+9"}
	part.Log = slog.New(slog.NewTextHandler(&r.log, nil))
	r.Conf.Set("mapred.map.runner.class", classPrefix+"PipeMapRunner")
	return r
}

func (r *rig) host() Host {
	return Host{Environ: func() []string { return r.environ }, Stderr: &r.stderr}
}

func (r *rig) ship(name, content string) {
	file := filepath.Join(r.WorkDir, name)
	r.must(errors.Join(os.MkdirAll(filepath.Dir(file), 0o755), os.WriteFile(file, []byte(content), 0o644)))
}

func (r *rig) runMapper(line string, in *repeated) error {
	r.Conf.Set(mapper.setting, url.QueryEscape(line))
	step, err := r.host().Mapper(r.Task, texts)
	r.must(err)
	return step.Run(r.ctx, in, &r.out)
}

func (r *rig) runScript(script string, in *repeated) error {
	r.ship("map.sh", "#!/bin/bash\n"+script)
	return r.runMapper("map.sh", in)
}

func (r *rig) must(err error) {
	r.Helper()
	if err != nil {
		r.Fatal(err)
	}
}

func (r *rig) wantOutput(want string) {
	r.Helper()
	if r.out.head != want {
		r.Errorf("the output is %q, want %q", r.out.head, want)
	}
}

func (r *rig) wantIn(got any, parts ...string) {
	r.Helper()
	for _, part := range parts {
		if !strings.Contains(fmt.Sprint(got), part) {
			r.Errorf("there is no %q in: %v", part, got)
		}
	}
}

func eventually(t *testing.T, what string, done func() bool) {
	t.Helper()
	for deadline := time.Now().Add(20 * time.Second); !done(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Errorf("%s did not happen", what)
			return
		}
	}
}

// family starts a child in the command's group and one in its own.
const family = `sleep 60 & a=$!; set -m; sleep 60 & b=$!; set +m; `

func awaitPids(t *testing.T, dir string) (pids []string) {
	eventually(t, "the start of the command", func() bool {
		list, _ := os.ReadFile(dir + "/pids")
		pids = strings.Fields(string(list))
		return len(pids) > 0
	})
	return pids
}

func wantGone(t *testing.T, dir string) {
	t.Helper()
	for _, pid := range awaitPids(t, dir) {
		eventually(t, "the end of process "+pid, func() bool {
			stat, err := os.ReadFile("/proc/" + pid + "/stat")
			return err != nil || bytes.Contains(stat, []byte(") Z "))
		})
	}
}

func TestPipesNeverDeadlock(t *testing.T) {
	const n = 60_000 // several times what the pipes and buffers hold
	for script, want := range map[string]int{
		`cat`:                                   n,
		`tac`:                                   n,
		`seq 900000; cat >/dev/null`:            900_000,
		`tee /dev/stderr`:                       n,
		`head -c 3000000 /dev/zero >&2; wc -l`:  1,
		`exec >&- 2>&-; cat >/dev/null`:         0,
		`cat >in; (sleep 0.2; cat in) & exit 0`: n,
	} {
		r := newRig(t, nil)
		if err := r.runScript(script, records(n, strings.Repeat("v", 99))); err != nil || r.out.records != want {
			t.Errorf("%s wrote %d records, want %d: %v", script, r.out.records, want, err)
		}
	}
}

func TestLongRecords(t *testing.T) {
	r := newRig(t, nil)
	r.must(r.runMapper("cat", records(3, strings.Repeat("v", 5<<20))))
	if r.out.records != 3 || r.out.bytes != 15<<20 {
		t.Errorf("got %d records of %d bytes", r.out.records, r.out.bytes)
	}

	part := ipotest.New(t, nil)
	part.Ledger.SetLimit(8<<20, "")
	r.ctx = part.Ctx
	r.wantIn(r.runMapper("cat /dev/zero", records(0, "")), "wrote a record of more than")
}

// Each copy of a record that grows on Go's heap would show in its allocations.
func TestLongRecordsAreNotCopied(t *testing.T) {
	const size = 8 << 20
	key, value := strings.Repeat("k", size/2), strings.Repeat("v", size/2)
	for _, line := range []string{key + value, "k\t" + key + value, key + value + "\tv", key + "\t" + value} {
		r := newRig(t, settings{mapper.setting: "sed+p%3Bs/.*/short/"})
		step, err := r.host().Mapper(r.Task, texts)
		r.must(err)
		wantKey, wantValue, _ := strings.Cut(line, "\t")
		want := [][2][]byte{{writable.AppendText(nil, wantKey), writable.AppendText(nil, wantValue)}, {[]byte("\x05short"), {0}}}
		in, out := records(3, line), &comparing{want: slices.Repeat(want, 3)}

		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		r.must(step.Run(r.ctx, in, out))
		runtime.ReadMemStats(&after)
		if allocated := after.TotalAlloc - before.TotalAlloc; allocated > size/2 || len(out.want) > 0 {
			t.Errorf("%d bytes were allocated, and %d records are missing", allocated, len(out.want))
		}
	}
}

// comparing takes the records that it wants, in order.
type comparing struct{ want [][2][]byte }

func (c *comparing) Write(key, value []byte) error {
	if len(c.want) == 0 || !bytes.Equal(key, c.want[0][0]) || !bytes.Equal(value, c.want[0][1]) {
		return fmt.Errorf("an unwanted record: %.20q=%.20q", key, value)
	}
	c.want = c.want[1:]
	return nil
}

func TestNothingIsAllocatedPerRecord(t *testing.T) {
	const n = 300_000
	r := newRig(t, nil)
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	r.must(r.runMapper("tee /dev/stderr", records(n, "reporter:counter:g,n,2")))
	runtime.ReadMemStats(&after)
	if count, allocations := r.Counters.Get("g", "n").Value(), after.Mallocs-before.Mallocs; count != 2*n || allocations > n/20 {
		t.Errorf("the counter is %d, after %d allocations", count, allocations)
	}
}

func TestEnvironment(t *testing.T) {
	r := newRig(t, settings{
		"mapreduce.map.input.file": "f", "a.é😀-b": "${mapreduce.map.input.file}!", "long": "1234567😀", "beaten": "job",
		"stream.jobconf.truncate.limit": "8", "stream.addenvironment": "beaten=x=y  skipped TMPDIR=/no",
	})
	r.ship("tezling/hook.sh", "echo disturbed")
	r.ship("tezling/tezling", "")
	r.environ = append(r.environ, "BASH_ENV=./tezling/hook.sh", "INHERITED=i", "beaten=container")
	r.must(r.runScript(`[[ $TMPDIR = /tmp ]] &&
		echo $map_input_file $mapreduce_map_input_file $a_____b $long $beaten $INHERITED $BASH_ENV $secret_of_the_node`, records(0, "")))
	r.wantOutput("f f f! 1234567? x=y i=;")

	r = newRig(t, settings{"huge": strings.Repeat("x", 4<<20)})
	r.wantIn(r.runMapper("cat", records(0, "")), "stream.jobconf.truncate.limit")
}

func TestShippedProgramComesFirstAndNeedsNoShebang(t *testing.T) {
	r := newRig(t, nil)
	r.ship("cat", `echo "shipped $1"`)
	r.must(r.runMapper("cat 'a b'", records(1, "v")))
	r.wantOutput("shipped a b=;")
}

func TestDiagnostics(t *testing.T) {
	for _, c := range []struct{ line, script, want string }{
		{"m", "#!/bin/sh\nseq 100 >&2; exit 3", "exited with status 3\nsplit: hdfs://nn/in:0+9\nthe end of its stderr:\n    81\n"},
		{"m", "#!/bin/sh\nkill -SEGV $$", "was killed by signal 11 (SIGSEGV)"},
		{"absent.py", "", `the program "absent.py" is neither in the task's directory nor on the PATH`},
		{"sub/absent.py", "", `Ship it with --files sub/absent.py, and name the mapper "absent.py"`},
		{"sub/m", "", `Name the mapper "m", not "sub/m"`},
		{"m.py", "print(1)\n", `m.py does not start with #!, so sh ran it. Give it the first line #!/usr/bin/env python3`},
		{"m.py", "\uFEFF#!/usr/bin/env python3\nprint(1)\n", "m.py has a byte order mark"},
		{"/absent/cat", "", `the program "/absent/cat"`},
		{"sh absent.sh", "", `the script "absent.sh" is not in the task's directory`},
		{"m", "#!/absent/python\n", `the interpreter "/absent/python"`},
		{"m", "#!/usr/bin/env python0\n", `the interpreter "python0"`},
		{"m", "#!/bin/sh\r\ncat\r\n", "m has Windows line ends"},
		{"m", "#!/usr/bin/env sh\r\ncat\r\n", "m has Windows line ends"},
		{"m", "cat\r\n", "m has Windows line ends"},
		{"bash m", "cat\r\n", "m has Windows line ends"},
		{"cat | sort", "", `"|" is shell syntax`},
		{"cat|sort", "", `"cat|sort" is shell syntax`},
		{"LC_ALL=C sort", "", `"LC_ALL=C" is shell syntax`},
		{"grep '|'", "", "exited with status 1\nsplit"},
	} {
		r := newRig(t, nil)
		r.ship("m", c.script)
		r.ship("m.py", c.script)
		r.wantIn(r.runMapper(c.line, records(1, "v")), "the mapper `"+c.line+"` ", "split: hdfs://nn/in:0+9", c.want)
	}
}

func TestDeathWithinARecordIsReportedAsDeath(t *testing.T) {
	r := newRig(t, settings{"stream.map.output.reader.class": ioPrefix + "TypedBytesOutputReader"})
	r.wantIn(r.runScript(`printf '\3'; exec >&-; sleep 0.1; exit 9`, records(0, "")), "exited with status 9")
}

func TestBytesAfterAnEndMarkAreCounted(t *testing.T) {
	r := newRig(t, settings{"stream.map.output.reader.class": ioPrefix + "TypedBytesOutputReader"})
	r.must(r.runScript(`printf '\377rest'`, records(0, "")))
	r.wantIn(&r.log, "bytes that are not a record", "bytes=5")
	if skipped := r.Counters.Get(ipo.TezlingCounters, "SKIPPED_OUTPUT_BYTES").Value(); skipped != 5 {
		t.Errorf("%d bytes count as skipped, want 5", skipped)
	}
	r.wantIn(r.runScript(`printf '\377'; head -c 1000000 /dev/zero`, records(0, "")), "after bytes that mark the end of its output")
}

func TestEarlyExit(t *testing.T) {
	r := newRig(t, settings{"stream.non.zero.exit.is.failure": "false"})
	r.must(r.runScript("head -1; exit 1", records(50_000, "v")))
	r.wantOutput("v=;")
	for _, n := range []int{200_000, 1 << 50} { // within the pipe, and far beyond it
		r.wantIn(r.runScript("head -1", records(n, "v")), "exited with status 0 before it had read all its input")
	}
	r.Conf.Set("stream.minRecWrittenToEnableSkip_", "1")
	r.must(r.runScript("head -1", records(2_000_000, "v")))
}

func TestReporterLines(t *testing.T) {
	r := newRig(t, settings{"stream.stderr.reporter.prefix": "r:"})
	r.Classic = true
	r.wantIn(r.runScript(`printf '%s\n' 'r:counter:g,n,5' 'r:counter: g,n,-1,, ' 'r:counter:g,n, 1' 'r:counter:g,1' 'r:counter:g,n,m,1' r:other \
		'r:status: half way ' reporter:plain >&2; exit 1`, records(0, "")), "last status: half way\n")
	if all := slices.Collect(r.Counters.All()); len(all) != 1 || r.Counters.Get("g", "n").Value() != 4 {
		t.Errorf("there are %d counters, and g.n is %d", len(all), r.Counters.Get("g", "n").Value())
	}
	if r.stderr.String() != "reporter:plain\n" || strings.Count(r.log.String(), "ignoring a reporter line") != 4 {
		t.Errorf("stderr is %q, and the log:\n%s", &r.stderr, &r.log)
	}
	r.wantIn(&r.log, `mapper="half way"`)
}

func TestReducerWithoutInputRunsUnheard(t *testing.T) {
	r := newRig(t, settings{reducer.setting: url.QueryEscape("sh -c 'echo out; echo reporter:counter:g,n,1 >&2; echo ran >&2'")})
	step, err := r.host().Reducer(r.Task, texts)
	r.must(err)
	r.must(step.Run(r.ctx, records(0, ""), &r.out))
	r.wantIn(&r.stderr, "ran")
	if r.out.records != 0 || r.Counters.Get("g", "n").Value() != 0 {
		t.Error("its records or counters were taken")
	}
}

func TestCombinerRunsOnlyIfClassic(t *testing.T) {
	for classic, want := range map[bool]string{false: "k=v;k=v;k=v;k=v;", true: "k=v;k=v;"} {
		r := newRig(t, settings{combiner.setting: "uniq+-i"})
		r.Role, r.Classic = mapred.Combining, classic
		step, err := r.host().Combiner(r.Task, texts)
		r.must(err)
		for range 2 {
			r.must(step.Run(r.ctx, records(2, "v"), &r.out))
		}
		r.wantOutput(want)
		if warned := strings.Contains(r.log.String(), `tezling.mapreduce.classic=true to run it" combiner="uniq -i"`); warned == classic {
			t.Errorf("classic is %v, and the log: %s", classic, &r.log)
		}
	}
}

func TestTimeout(t *testing.T) {
	slowly := func(step string) string { return "for i in {1..15}; do sleep 0.1; " + step + "; done" }
	var runs []func()
	for _, c := range []struct {
		script, timeout string
		classic, killed bool
		output          func() error
	}{
		{script: family + "echo $$ $a $b >pids; wait", timeout: "1000", classic: true, killed: true},
		{script: "echo $$ >pids; while sleep 0.1; do echo chatter >&2; done", timeout: "1000", classic: true, killed: true},
		{script: slowly("echo reporter:status:x >&2"), timeout: "1000", classic: true},
		{script: slowly("echo reporter:counter:g,n,1 >&2"), timeout: "1000", classic: true},
		{script: slowly("echo record"), timeout: "1000", classic: true},
		{script: slowly("read -r"), timeout: "1000", classic: true},
		{script: "echo; sleep 1.5", timeout: "1000", classic: true, output: func() error { time.Sleep(1500 * time.Millisecond); return nil }},
		{script: "sleep 1.5", timeout: "0", classic: true},
		{script: "sleep 1.5", timeout: "1000"},
	} {
		// All scripts are written first: a file cannot run while a fork holds it open.
		r := newRig(t, settings{"mapreduce.task.timeout": c.timeout})
		r.Classic, r.out.before = c.classic, c.output
		r.ship("map.sh", "#!/bin/bash\n"+c.script)
		runs = append(runs, func() {
			if err := r.runMapper("map.sh", records(20, "v")); c.killed {
				r.wantIn(err, "made no progress for 1s (mapreduce.task.timeout)")
				wantGone(t, r.WorkDir)
			} else if err != nil {
				t.Errorf("%s: %v", c.script, err)
			}
		})
	}
	var all sync.WaitGroup
	for _, run := range runs {
		all.Go(run)
	}
	all.Wait()
}

func TestNoProcessOutlivesItsAttempt(t *testing.T) {
	cause := errors.New("the cause")
	const started = family + "echo $$ $a $b >pids; "
	const escaping = family + "setsid sleep 60 & echo $$ $a $b $! >pids; "
	for name, run := range map[string]func(*rig){
		"success": func(r *rig) {
			r.Conf.Set("stream.joindelay.milli", "100")
			r.must(r.runScript(started+"cat", records(1, "v")))
			r.wantOutput("v=;")
		},
		"failure": func(r *rig) { r.wantIn(r.runScript(started+"exit 2", records(1, "v")), "status 2") },
		"cancellation": func(r *rig) {
			ctx, cancel := context.WithCancelCause(r.ctx)
			r.ctx, r.out.before = ctx, func() error { cancel(cause); return nil }
			r.wantIn(r.runScript(escaping+"sleep 0.1; echo; wait", records(1<<50, "v")), "the cause")
		},
		"output error": func(r *rig) {
			r.out.before = func() error { return cause }
			r.wantIn(r.runScript(escaping+"yes", records(1, "v")), "the cause")
		},
		"input error": func(r *rig) {
			in := records(2_000_000, "v")
			in.err = cause
			r.wantIn(r.runScript(started+"cat >/dev/null; touch finished", in), "the cause")
			if subprocess.IsFile(r.WorkDir + "/finished") {
				r.Error("the command took a part of its input for all")
			}
		},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t, nil)
			run(r)
			wantGone(t, r.WorkDir)
		})
	}
}

type slowWriter struct{}

func (slowWriter) Write(b []byte) (int, error) {
	time.Sleep(5 * time.Millisecond)
	return len(b), nil
}

// The leftover is outside the command's session, and keeps the pipe full.
func TestEscapedWriterDoesNotHoldTheTask(t *testing.T) {
	r := newRig(t, settings{mapper.setting: "map.sh"})
	r.ship("map.sh", "#!/bin/bash\nsetsid timeout 20 yes >&2 & echo $! >pids; sleep 0.1; cat")
	step, err := Host{Environ: r.host().Environ, Stderr: slowWriter{}}.Mapper(r.Task, texts)
	r.must(err)
	started := time.Now()
	r.must(step.Run(r.ctx, records(1, "v"), &r.out))
	if took := time.Since(started); took > 10*time.Second {
		t.Errorf("the task took %v", took)
	}
	r.wantOutput("v=;")
	wantGone(t, r.WorkDir)
}

func TestNoProcessOutlivesItsContainer(t *testing.T) {
	const variable = "TEZLING_TEST_CONTAINER_DIR"
	if dir := os.Getenv(variable); dir != "" {
		r := newRig(t, nil)
		r.WorkDir = dir
		t.Fatal(r.runScript("cat; "+family+"echo $$ $a $b >pids; wait", records(1, "v")))
	}
	dir := t.TempDir()
	container := exec.Command(os.Args[0], "-test.run=^"+t.Name()+"$")
	container.Env = append(os.Environ(), variable+"="+dir, "TMPDIR="+dir)
	if err := container.Start(); err != nil {
		t.Fatal(err)
	}
	awaitPids(t, dir)
	_, _ = container.Process.Kill(), container.Wait()
	wantGone(t, dir)
}

func BenchmarkCat(b *testing.B) {
	part := ipotest.New(b, nil)
	job := conf.New(settings{mapper.setting: "cat", "mapred.map.runner.class": classPrefix + "PipeMapRunner"})
	step, err := Host{Environ: os.Environ, Stderr: os.Stderr}.Mapper(&mapred.Task{Context: part.Context, Conf: job}, texts)
	if err != nil {
		b.Fatal(err)
	}
	b.SetBytes(100)
	b.ReportAllocs()
	if err := step.Run(part.Ctx, records(b.N, "0123456789\t"+strings.Repeat("v", 88)), discard{}); err != nil {
		b.Fatal(err)
	}
}
