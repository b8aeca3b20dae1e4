package launch

import "runtime/debug"

// version is set by the linker in release builds.
var version string

// Version returns the release of tezling that this program holds.
func Version() string {
	if version != "" {
		return version
	}
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" && info.Main.Version != "(devel)" {
		return info.Main.Version
	}
	return "devel"
}
