package mrio

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tezling/tezling/child/ipo"
	"github.com/tezling/tezling/internal/base/conf"
	"github.com/tezling/tezling/internal/base/writable"
	"github.com/tezling/tezling/internal/fs/vfs"
	"github.com/tezling/tezling/internal/mrio/formats"
	"github.com/tezling/tezling/internal/testkit/errorfs"
	"github.com/tezling/tezling/internal/testkit/ipotest"
	"github.com/tezling/tezling/internal/testkit/minicluster"
)

const (
	algorithmSetting = "mapreduce.fileoutputcommitter.algorithm.version"
	compressSetting  = "mapreduce.output.fileoutputformat.compress"
	prefixSetting    = "mapreduce.tez.mroutput.file-name.prefix"
	lazySetting      = "mapreduce.output.lazyoutputformat.outputformat"
)

type outputCase struct {
	settings map[string]string
	schema   ipo.Schema
	records  [][2][]byte
	multi    bool // each key is also its record's base path
}

func wordCounts(words ...string) outputCase {
	c := outputCase{schema: ipo.Schema{Key: writable.Text.Class, Value: writable.Int.Class}}
	for i, word := range words {
		c.records = append(c.records, [2][]byte{writable.AppendText(nil, word), writable.AppendInt32(nil, int32(i-1))})
	}
	return c
}

func (c outputCase) with(pairs ...string) outputCase {
	settings := make(map[string]string)
	maps.Copy(settings, c.settings)
	for i := 0; i < len(pairs); i += 2 {
		settings[pairs[i]] = pairs[i+1]
	}
	c.settings = settings
	return c
}

func (c outputCase) payload(dir string) []byte {
	return conf.EncodePayload(c.with("mapreduce.output.fileoutputformat.outputdir", "file:"+dir).settings)
}

// part returns the attempt that the Java side of the tests pretends to be.
func (c outputCase) part(t testing.TB, dir string) *ipotest.Part {
	p := textPart(t, c.payload(dir))
	p.Attempt.Vertex, p.Attempt.Task, p.Attempt.Attempt, p.AppAttempt, p.Index = 12, 7, 3, 2, 1
	return p
}

// run takes an output through its life. Unless there are records, it is never opened.
func (c outputCase) run(f Files, p *ipotest.Part) (err error) {
	construct := f.Output
	if c.multi {
		construct = f.MultiOutput
	}
	out, err := construct(p.Context)
	if err != nil {
		return err
	}
	if err := out.(ipo.Inspector).Inspect(p.Ctx, ipo.Preview{}); err != nil {
		return err
	}
	defer func() {
		if err != nil {
			p.Fail(err)
			out.Abort()
		}
	}()
	if _, err := out.Init(p.Ctx); err != nil {
		return err
	}
	if len(c.records) > 0 {
		orPanic(0, out.Start(p.Ctx, 0))
		w, err := out.Open(p.Ctx, c.schema)
		if err != nil {
			return err
		}
		for _, r := range c.records {
			// A careless processor must not be able to commit.
			if c.multi {
				_ = w.(pathWriter).WritePath(string(writable.TextContent(r[0])), r[0], r[1])
			} else {
				_ = w.Write(r[0], r[1])
			}
		}
	}
	needed, err := out.(ipo.Committer).Prepare(p.Ctx)
	if needed {
		err = out.(ipo.Committer).Commit(p.Ctx)
	}
	if err == nil {
		_, err = out.Close(p.Ctx)
	}
	return err
}

// listOutput returns the decompressed files under dir, and its directories with a final slash.
func listOutput(dir string) map[string]string {
	tree := make(map[string]string)
	orPanic(0, fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil || name == "." || strings.HasSuffix(name, ".crc"):
		case entry.IsDir():
			tree[name+"/"] = ""
		default:
			content := orPanic(os.ReadFile(filepath.Join(dir, name)))
			if c, ok := codecFor(name); ok {
				content = orPanic(io.ReadAll(c.NewReader(bytes.NewReader(content))))
			}
			tree[name] = string(content)
		}
		return err
	}))
	return tree
}

func listOutputFiles(dir string) map[string]string {
	tree := listOutput(dir)
	maps.DeleteFunc(tree, func(name, _ string) bool { return strings.HasSuffix(name, "/") })
	return tree
}

func outputCases() (cases []outputCase) {
	words := wordCounts("", "λέξη\t\xff", strings.Repeat("long", 20_000), "end")
	typed := func(key, value writable.Type, k, v string) outputCase {
		return outputCase{schema: ipo.Schema{Key: key.Class, Value: value.Class}, records: [][2][]byte{{[]byte(k), []byte(v)}}}
	}
	for _, newAPI := range []bool{false, true} {
		names := apiOf(formats.Job{NewAPI: newAPI})
		lazy := []string{names.outputKey, names.lazyOutput, lazySetting, names.defaultOutput}
		for _, c := range []outputCase{
			words,
			words.with(algorithmSetting, "1"),
			words.with(algorithmSetting, "1", "tez.mapreduce.is_map_processor", "TRUE", "mapred.mapper.new-api", fmt.Sprint(!newAPI)),
			words.with("mapreduce.fileoutputcommitter.task.cleanup.enabled", "true"),
			words.with(prefixSetting, "a b/c%20", "mapreduce.output.textoutputformat.separator", " → "),
			words.with("mapreduce.output.basename", "base", "mapreduce.output.textoutputformat.separator", ""),
			words.with(compressSetting, "true", compressSetting+".codec", "org.apache.hadoop.io.compress.DefaultCodec"),
			words.with(lazy...),
			wordCounts(),
			wordCounts().with(compressSetting, "true", compressSetting+".codec", "org.apache.hadoop.io.compress.GzipCodec"),
			wordCounts().with(lazy...),
			typed(writable.Null, writable.Text, "", "\x01v"),
			typed(writable.Bytes, writable.Null, "\x00\x00\x00\x02\x0a\xff", ""),
			typed(writable.Null, writable.Null, "", "").with(lazy...),
			typed(writable.Boolean, writable.VarLong, "\x01", "\x87\xff"),
		} {
			cases = append(cases, c.with("mapred.reducer.new-api", fmt.Sprint(newAPI)))
		}
	}
	return cases
}

func TestOutputEqualsJavas(t *testing.T) {
	compareOutputs(t, outputCases(), "tezling.mrio.Outputs")
}

func compareOutputs(t *testing.T, cases []outputCase, class string, args ...string) {
	in := writable.AppendVInt(nil, int64(len(cases)))
	var javaDirs []string
	for i, c := range cases {
		javaDirs = append(javaDirs, t.TempDir())
		in = writable.AppendText(in, c.payload(javaDirs[i]))
		if !c.multi {
			in = writable.AppendText(writable.AppendText(in, c.schema.Key), c.schema.Value)
		}
		in = writable.AppendVInt(in, int64(len(c.records)))
		for _, r := range c.records {
			in = append(append(in, r[0]...), r[1]...)
		}
	}
	minicluster.Java(t, in, class, args...)

	for i, c := range cases {
		dir := t.TempDir()
		p := c.part(t, dir)
		if err := c.run(newFiles("user"), p); err != nil {
			t.Fatalf("%v: %v", c.settings, err)
		}
		if diff := cmp.Diff(listOutput(javaDirs[i]), listOutput(dir)); diff != "" {
			t.Errorf("%v (-Java +Go):\n%.2000s", c.settings, diff)
		}
		if _, reported := p.Progress.Size(); reported != int64(len(c.records)) || p.Count("OUTPUT_RECORDS") != reported {
			t.Errorf("%v: %d records were reported and %d counted", c.settings, reported, p.Count("OUTPUT_RECORDS"))
		}
	}
}

var committedNames = map[string]string{
	"1": "_temporary/2/task_170000000000012_0001_r_000007/d/p-00007",
	"2": "d/p-00007",
}

// fullAt returns file systems whose nth operation fails, and their count of operations.
func fullAt(n int) (f Files, calls *int) {
	calls = new(int)
	return withFaults(func(errorfs.Op, vfs.Path) error {
		*calls++
		if *calls == n {
			return syscall.ENOSPC
		}
		return nil
	}), calls
}

// Each operation on the file system fails in turn, as on a full disk.
func TestFailedAttemptCommitsNothing(t *testing.T) {
	for algorithm, name := range committedNames {
		for _, compress := range []string{"false", "true"} {
			c := wordCounts("a", strings.Repeat("b", 200_000), "c").with(algorithmSetting, algorithm, prefixSetting, "d/p", compressSetting, compress)
			for failing := 1; ; failing++ {
				dir := t.TempDir()
				f, calls := fullAt(failing)
				err := c.run(f, c.part(t, dir))
				files := listOutputFiles(dir)
				if *calls < failing {
					if err != nil || failing < 5 || len(files) != 1 || files[name]+files[name+".gz"] == "" {
						t.Errorf("%v: with no fault in %d operations: %v, %d files", c.settings, *calls, err, len(files))
					}
					break
				}
				wantCause(t, err, false, syscall.ENOSPC.Error(), dir)
				if len(files) > 0 {
					t.Errorf("%v: %v, and %d files are left", c.settings, err, len(files))
				}
			}
		}
	}
}

func TestCommitReplacesWhatIsInTheWay(t *testing.T) {
	for algorithm, name := range committedNames {
		for _, obstacle := range []string{name, name + "/inside", filepath.Dir(name)} {
			dir := t.TempDir()
			saveFile(t, dir, obstacle, []byte("stale"))
			saveFile(t, dir, "other", []byte("stays"))
			c := wordCounts("a").with(algorithmSetting, algorithm, prefixSetting, "d/p")
			err := c.run(newFiles("user"), c.part(t, dir))
			if diff := cmp.Diff(map[string]string{name: "a\t-1\n", "other": "stays"}, listOutputFiles(dir)); err != nil || diff != "" {
				t.Errorf("algorithm %s over %s: %v\n%s", algorithm, obstacle, err, diff)
			}
		}
	}
}

func TestCommitWithoutWorkDirFailsAndLosesNothing(t *testing.T) {
	for algorithm, name := range committedNames {
		dir := t.TempDir()
		saveFile(t, dir, name, []byte("earlier"))
		c := wordCounts("a").with(algorithmSetting, algorithm, prefixSetting, "d/p")
		err := c.run(withFaults(func(op errorfs.Op, _ vfs.Path) error {
			if op == errorfs.Close {
				return os.RemoveAll(filepath.Join(dir, "_temporary/2/_temporary"))
			}
			return nil
		}), c.part(t, dir))
		if !errors.Is(err, fs.ErrNotExist) || listOutputFiles(dir)[name] != "earlier" {
			t.Errorf("algorithm %s: %v, leaving %q", algorithm, err, listOutputFiles(dir))
		}
	}
}

func TestCloseDoesNotCommit(t *testing.T) {
	dir, c := t.TempDir(), wordCounts("a")
	p := c.part(t, dir)
	out := orPanic(newFiles("user").Output(p.Context))
	orPanic(out.Init(p.Ctx))
	w := orPanic(out.Open(p.Ctx, c.schema))
	orPanic(0, w.Write(c.records[0][0], c.records[0][1]))
	orPanic(out.Close(p.Ctx))
	want := map[string]string{"_temporary/2/_temporary/attempt_170000000000012_0001_r_000007_3/part-v012-o001-00007": "a\t-1\n"}
	if diff := cmp.Diff(want, listOutputFiles(dir)); diff != "" {
		t.Error(diff)
	}
	if err := w.Write(c.records[0][0], c.records[0][1]); !errors.Is(err, errWriteAfterClose) {
		t.Errorf("a late write gave %v", err)
	}
	out.Abort()
	if len(listOutput(dir)) != 3 {
		t.Errorf("Abort left %q", listOutput(dir))
	}
}

func TestOutputAllowList(t *testing.T) {
	f := withFaults(func(op errorfs.Op, p vfs.Path) error {
		t.Errorf("the constructor did a %s of %s", op, p)
		return nil
	})
	const newAPI, stranger = "mapred.reducer.new-api", "com.example.Stranger"
	for _, pairs := range [][]string{
		{oldNames.outputKey, stranger},
		{newAPI, "true", newNames.outputKey, stranger},
		{oldNames.outputKey, oldNames.lazyOutput, lazySetting, stranger},
		{"mapred.output.committer.class", stranger},
		{newAPI, "true", "mapreduce.outputcommitter.factory.class", stranger},
		{newAPI, "true", "mapreduce.outputcommitter.factory.scheme.file", stranger},
		{compressSetting, "true", compressSetting + ".codec", stranger},
		{prefixSetting, "../escape"},
		{prefixSetting, "/absolute"},
	} {
		_, err := f.Output(wordCounts().with(pairs...).part(t, "/out").Context)
		wantCause(t, err, true, pairs[len(pairs)-1])
	}
	for _, version := range []string{"3", "two"} {
		_, err := f.Output(wordCounts().with(algorithmSetting, version).part(t, "/out").Context)
		wantCause(t, err, false, algorithmSetting)
	}
	floats := wordCounts("a")
	floats.schema.Value = writable.Float.Class
	wantCause(t, floats.run(newFiles("user"), floats.part(t, t.TempDir())), true, writable.Float.Class)
}

func BenchmarkOutput(b *testing.B) {
	words := make([]string, 500_000)
	for i := range words {
		words[i] = fmt.Sprintf("word%x", i)
	}
	c := wordCounts(words...)
	f, p := newFiles("user"), c.part(b, b.TempDir())
	b.ReportAllocs()
	for b.Loop() {
		orPanic(0, c.run(f, p))
	}
	b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*len(words)), "ns/record")
}

func TestSideFilesAppearWithTheCommit(t *testing.T) {
	c, dir := wordCounts(), t.TempDir()
	p := c.part(t, dir)
	out := orPanic(newFiles("user").Output(p.Context))
	orPanic(out.Init(p.Ctx))
	orPanic(0, out.Start(p.Ctx, 0))
	side := orPanic(orPanic(out.Open(p.Ctx, c.schema)).(singleWriter).SideFileDir())
	file := filepath.Join(strings.TrimPrefix(side, "file:"), "side")
	if !strings.HasPrefix(file, dir+"/_temporary/") {
		t.Fatalf("side files go to %s", side)
	}
	orPanic(0, os.WriteFile(file, []byte("content"), 0o600))
	if !orPanic(out.(ipo.Committer).Prepare(p.Ctx)) {
		t.Fatal("no commit is asked for")
	}
	orPanic(0, out.(ipo.Committer).Commit(p.Ctx))
	orPanic(out.Close(p.Ctx))
	if got, err := os.ReadFile(filepath.Join(dir, "side")); string(got) != "content" {
		t.Errorf("got %q, %v", got, err)
	}
}
