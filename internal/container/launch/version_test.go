package launch

import (
	"runtime/debug"
	"testing"
)

func TestVersionIsTezlingsOwn(t *testing.T) {
	program := func(dependency debug.Module) *debug.BuildInfo {
		return &debug.BuildInfo{Main: debug.Module{Path: "example.com/job", Version: "v7.0.0"}, Deps: []*debug.Module{&dependency}}
	}
	for name, c := range map[string]struct {
		info *debug.BuildInfo
		want string
	}{
		"go install":       {&debug.BuildInfo{Main: debug.Module{Path: modulePath, Version: "v1.2.0"}}, "v1.2.0"},
		"a checkout":       {&debug.BuildInfo{Main: debug.Module{Path: modulePath, Version: "(devel)"}}, ""},
		"a user's program": {program(debug.Module{Path: modulePath, Version: "v1.2.0"}), "v1.2.0"},
		"a replaced one":   {program(debug.Module{Path: modulePath, Version: "v1.2.0", Replace: &debug.Module{Version: "(devel)"}}), ""},
		"no information":   {nil, ""},
	} {
		if got := moduleVersion(c.info); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}
