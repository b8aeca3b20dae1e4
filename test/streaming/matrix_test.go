//go:build long

package streaming

import (
	"regexp"
	"strings"
	"testing"
)

func TestMatrix(t *testing.T) {
	t.Parallel()
	binary := []string{"binary.py"}
	for name, j := range map[string]job{
		"aggregate": {
			// One spill, since their number decides how many records the combiner leaves.
			settings: settings{"mapreduce.task.io.sort.mb": "32"},
			files:    []string{"aggregate.py"},
			args:     []string{"-mapper", "aggregate.py", "-reducer", "aggregate"},
		},
		"rawbytes":   {files: binary, args: []string{"-io", "rawbytes", "-mapper", "binary.py rawbytes", "-reducer", "cat"}},
		"typedbytes": {files: binary, args: []string{"-io", "typedbytes", "-mapper", "binary.py typedbytes", "-reducer", "cat"}},
		"keyonlytext": {
			settings: settings{"stream.map.output": "keyonlytext", "stream.reduce.output": "keyonlytext"},
			args:     []string{"-mapper", `tr " " '\r'`, "-reducer", "uniq -c"},
		},
		"NONE": {
			settings: settings{"stream.non.zero.exit.is.failure": "false", "stream.map.input.ignoreKey": "false"},
			args:     []string{"-mapper", `bash -c "tr a-m A-M | sort; exit 3"`, "-reducer", "NONE"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			j.args = append(j.args, "-numReduceTasks", "2")
			j.compare(t, 2)
		})
	}
}

// Two applications differ in their ids, directories and ports.
var varying = regexp.MustCompile(`/test/\w+|^AA\S+=|[0-9]+`)

// variables reads the output of env.
func variables(output string) map[string]string {
	env := make(map[string]string)
	for line := range strings.Lines(output) {
		if name, value, ok := strings.Cut(line, "="); ok {
			env[name] = varying.ReplaceAllString(value, "#")
		}
	}
	return env
}

func TestEnvironment(t *testing.T) {
	t.Parallel()
	jvm, native := job{
		settings: settings{"my.setting": "${mapreduce.task.partition} of ${user.name}"},
		args:     []string{"-mapper", "env", "-reducer", "NONE"},
	}.onBoth(t)
	want, got := variables(string(jvm.files["part-00000"])), variables(string(native.files["part-00000"]))
	if len(want) < 1000 {
		t.Fatalf("the JVM's command has only %d variables", len(want))
	}
	for _, name := range []string{"tez_aux_uris", "tez_task_launch_env", "_", "SHLVL"} { // how tezling is started
		delete(want, name)
		delete(got, name)
	}
	for name, value := range want {
		if ours, ok := got[name]; !ok || ours != value {
			t.Errorf("%s is %q (set: %v), and %q on the JVM", name, ours, ok, value)
		}
	}
	for name := range got {
		if _, ok := want[name]; !ok {
			t.Errorf("the JVM does not pass %s", name)
		}
	}
}
