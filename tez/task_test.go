package tez_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tezling/tezling/tez"
)

// CopyLines stumbles over some lines.
type CopyLines struct {
	In  tez.In[int64, string]
	Out tez.Out[string, tez.Nothing]
}

func (p *CopyLines) Run(t *tez.Task) error {
	for _, line := range p.In.All() {
		switch line {
		case "error":
			return errors.New("it stumbled")
		case "panic":
			panic("it fell")
		case "slow":
			t.Progress(0.5)
			time.Sleep(1500 * time.Millisecond)
		}
		p.Out.Write(line, tez.Nothing{})
	}
	return nil
}

func copyLines(t *testing.T, p *CopyLines, path string, options ...tez.SourceOption) (lines []string, report string, err error) {
	dag, out := tez.NewDAG("copy"), t.TempDir()+"/out"
	tez.Init(p)
	dag.Vertex("Copy", p)
	tez.ReadText(dag, &p.In, path, options...)
	tez.WriteText(dag, &p.Out, out)
	_, report, err = runLocally(t, dag)
	return linesIn(t, out), report, err
}

func TestAFailureNamesItsRecord(t *testing.T) {
	dir := tree(t, "a/b/error", "fine\nerror\n", "panic", "also fine\npanic\n")
	_, _, err := copyLines(t, new(CopyLines), dir+"/a", tez.Recursive())
	expect(t, err, "it stumbled (while reading file:"+dir+"/a/b/error, offset 5)")
	_, report, err := copyLines(t, new(CopyLines), dir+"/panic")
	expect(t, err, "task_test.go:", "it fell (while reading file:"+dir+"/panic, offset 10)\n")
	if all := fmt.Sprint(report, err); strings.Count(all, "[running]") != 1 {
		t.Errorf("there is not one stack:\n%s", all)
	}
}

func TestLocalProgressMovesWithinATask(t *testing.T) {
	_, report, err := copyLines(t, new(CopyLines), tree(t, "in", "slow\n"))
	must(t, err)
	expect(t, report, "Copy: 0/1, 1 running, 50% done\n")
}

// Letters is a source of the letters of some words.
type Letters struct{ Words []string }

func (l *Letters) Splits(context.Context) ([]string, error) {
	if slices.Contains(l.Words, "") {
		return nil, errors.New("a word is empty")
	}
	return l.Words, nil
}

// Read does not stop when it should, which must do no harm.
func (*Letters) Read(t *tez.Task, word string, yield func(int64, string) bool) error {
	if word == "unreadable" {
		return io.ErrUnexpectedEOF
	}
	for i, letter := range word {
		yield(int64(i), fmt.Sprintf("%c of %d", letter, t.Parallelism()))
	}
	return nil
}

func TestReadSplits(t *testing.T) {
	for want, words := range map[string][]string{
		"[a of 2 b of 2 é of 2] <nil>": {"ab", "é"}, "[] <nil>": nil, "a word is empty": {""}, "the split unreadable: unexpected EOF": {"unreadable"},
	} {
		p, dag, out := new(CopyLines), tez.NewDAG("letters"), t.TempDir()+"/out"
		tez.Init(p, new(Letters))
		dag.Vertex("Copy", p)
		tez.ReadSplits(dag, &p.In, &Letters{words})
		tez.WriteText(dag, &p.Out, out)
		_, _, err := runLocally(t, dag)
		expect(t, fmt.Sprint(linesIn(t, out), err), want)
	}
}

type ReadOwnFiles struct {
	Path string
	Out  tez.Out[tez.Text, tez.Text]
}

func (p *ReadOwnFiles) Run(t *tez.Task) error {
	side, err := os.ReadFile(t.SideFile("renamed"))
	if err != nil {
		return err
	}
	files, config := t.FileSystems()
	file, err := files.OpenFile(t.Context(), config, p.Path)
	if err != nil {
		return err
	}
	defer file.Close()
	rest, err := io.ReadAll(io.NewSectionReader(file, 2, file.Size()))
	p.Out.Write(side, rest)
	return err
}

func TestSideFilesAndFileSystems(t *testing.T) {
	dir := tree(t, "side", "shipped", "other", "--opened")
	p, dag := &ReadOwnFiles{Path: dir + "/other"}, tez.NewDAG("own", tez.SideFiles(dir+"/side#renamed"))
	tez.Init(p)
	dag.Vertex("Read", p)
	tez.WriteText(dag, &p.Out, dir+"/out")
	_, _, err := runLocally(t, dag)
	expect(t, fmt.Sprint(linesIn(t, dir+"/out"), err), "[shipped\topened] <nil>")
}

// Path is a key with collections, whose groups a secondary sort must keep together.
type Path struct {
	Steps []*string
	Flags map[int8]bool `tez:"desc"`
}

type WritePaths struct {
	Out tez.Out[tez.Pair[Path, int], []int]
}

func (p *WritePaths) Run(*tez.Task) error {
	for i := range 60 {
		path := Path{make([]*string, i%3), map[int8]bool{int8(i % 2): true, 5: false}}
		p.Out.Write(tez.Pair[Path, int]{First: path, Second: -i}, []int{i})
	}
	return nil
}

type FirstOfEach struct {
	In  tez.SortedGroups[Path, int, []int]
	Out tez.Out[int, tez.Nothing]
}

func (p *FirstOfEach) Run(*tez.Task) error {
	for _, values := range p.In.All() {
		for _, value := range values.All() {
			p.Out.Write(value[0], tez.Nothing{})
			break
		}
	}
	return nil
}

func TestSortedGroupsCountsItsGroups(t *testing.T) {
	from, to, dag, out := new(WritePaths), new(FirstOfEach), tez.NewDAG("paths"), t.TempDir()+"/out"
	tez.Init(from, to)
	dag.Vertex("From", from)
	dag.Vertex("To", to, tez.Parallelism(4))
	tez.Ordered(dag, &from.Out, &to.In)
	tez.WriteText(dag, &to.Out, out)
	result, _, err := runLocally(t, dag)
	counters := result.Counters["org.apache.tez.common.counters.TaskCounter"]
	expect(t, fmt.Sprint(linesIn(t, out), counters["REDUCE_INPUT_GROUPS"], counters["REDUCE_INPUT_RECORDS"], err), "[54 55 56 57 58 59] 6 6 <nil>")
}
