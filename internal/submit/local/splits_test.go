package local

import (
	"strings"
	"testing"

	"github.com/tezling/tezling/internal/base/conf"
	"github.com/tezling/tezling/internal/submit/plan"
)

func TestListFiles(t *testing.T) {
	dir := writeTree(t, map[string]string{"a/1": "", "a/2": "", "a/_SUCCESS": "", "a/.1.crc": "", "b/3": "", "b/deep/4": "", "c,d/[5]": ""})
	runner := newRig(t, 1).runner
	const key = "mapreduce.input.fileinputformat.input.dir."
	for _, c := range []struct{ pattern, setting, want string }{
		{"a", "", "a/1 a/2"},
		{"a/*", "", "a/1 a/2"},
		{"a/[!1]", "", "a/2"},
		{"{b/{3,deep},a/1}", "", "b/3 b/deep/4 a/1"},
		{`c,d/\[5\]`, "", "c,d/[5]"},
		{"b", "recursive", "b/3 b/deep/4"},
		{"b", "nonrecursive.ignore.subdirs", "b/3"},
		{"b", "", "deep is a directory"},
		{"a/_SUCCESS", "", "is hidden"},
		{"z*", "", "matches nothing"},
		{"{a", "", "no }"},
	} {
		files, err := listFiles(t.Context(), runner.files, []string{"file:" + dir + "/" + c.pattern}, plan.TextInput, conf.New(map[string]string{key + c.setting: "true"}))
		var names []string
		for _, f := range files {
			names = append(names, strings.TrimPrefix(f.path, dir+"/"))
		}
		if got := strings.Join(names, " "); err == nil && got != c.want || err != nil && !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s gives %q, %v; want %q", c.pattern, got, err, c.want)
		}
	}
	if _, err := listFiles(t.Context(), runner.files, []string{"hdfs://cluster/a"}, plan.TextInput, conf.New(nil)); err == nil || !strings.Contains(err.Error(), "only local files") {
		t.Errorf("a path on HDFS gives %v", err)
	}
}

func TestCut(t *testing.T) {
	for f, want := range map[file][]int64{
		{"empty", 0}:    {0},
		{"slop", 210}:   {100, 110},
		{"over", 211}:   {100, 100, 11},
		{"a.gz", 500}:   {500},
		{"a.bz2", 200}:  {100, 100},
		{"a.zst", 1000}: {1000},
	} {
		var lengths []int64
		splits, err := cut([]file{f}, 100, conf.New(nil))
		expect(t, err, nil)
		for _, s := range splits {
			lengths = append(lengths, s.length)
		}
		expect(t, lengths, want)
	}
}
