package hive

import (
	"os"
	"strings"
	"sync"

	"github.com/tezling/tezling/internal/base/conf"
)

// jvmZone returns the id of the zone in which the task's JVM would run, found as the JDK finds it. An
// id that is no zone leaves the files that need one to Java.
func jvmZone(settings *conf.Conf) string {
	const property = "${user.timezone}"
	if id := settings.Get("", property); id != property && id != "" {
		return id
	}
	return machineZone()
}

var machineZone = sync.OnceValue(func() string {
	if id := os.Getenv("TZ"); id != "" {
		return strings.TrimPrefix(strings.TrimPrefix(id, ":"), "posix/")
	}
	named, _ := os.ReadFile("/etc/timezone")
	if id := strings.TrimSpace(string(named)); id != "" {
		return id
	}
	target, err := os.Readlink("/etc/localtime")
	if os.IsNotExist(err) {
		return "UTC"
	}
	if _, id, ok := strings.Cut(target, "zoneinfo/"); ok {
		return strings.TrimPrefix(id, "posix/")
	}
	return "the zone of /etc/localtime"
})
