package launch

import (
	"cmp"
	"runtime/debug"
)

const modulePath = "github.com/tezling/tezling"

// version is set by the linker in release builds.
var version string

// Version returns the release of tezling that this program holds.
func Version() string {
	info, _ := debug.ReadBuildInfo()
	return cmp.Or(version, moduleVersion(info), "devel")
}

// moduleVersion looks among the dependencies too, since the main module of a
// user's program is the user's own.
func moduleVersion(info *debug.BuildInfo) string {
	if info == nil {
		return ""
	}
	for _, module := range append([]*debug.Module{&info.Main}, info.Deps...) {
		if found := cmp.Or(module.Replace, module).Version; module.Path == modulePath && found != "(devel)" {
			return found
		}
	}
	return ""
}
