package tez

import (
	"flag"
	"fmt"
	"strings"
	"testing"
)

func TestParseFlags(t *testing.T) {
	for line, want := range map[string]string{
		"in out": "false mine map[] [in out] false",
		"--local in -Da=b=c -D d=e --queue q -Debug=1 out": "true q map[a:b=c d:e] [in out] true",
		"in -- -Dx=y --local":                              "false mine map[] [in -Dx=y --local] false",
		"in":                                               "usage: job [flags] IN OUT...",
		"-D x in out":                                      "-D takes KEY=VALUE",
	} {
		var said strings.Builder
		set := flag.NewFlagSet("/bin/job", flag.ContinueOnError)
		set.SetOutput(&said)
		debug := set.Bool("Debug", false, "")
		if option, values, err := parseFlags(set, strings.Fields(line), []string{"IN", "OUT..."}); err == nil {
			o := runOptions{queue: "mine"}
			option.applyToRun(&o)
			fmt.Fprintln(&said, o.local, o.queue, o.settings, values, *debug)
		}
		if !strings.Contains(said.String(), want) {
			t.Errorf("%s gave %s", line, &said)
		}
	}
}
