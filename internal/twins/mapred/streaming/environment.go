package streaming

import (
	"strings"

	"github.com/tezling/tezling/internal/base/conf"
	"github.com/tezling/tezling/internal/base/subprocess"
)

// environment returns the inherited variables, under the job's settings, under
// those of -cmdenv.
func environment(inherited []string, settings *conf.Conf, workDir string) ([]string, error) {
	env := subprocess.Inherit(inherited, workDir)
	env.PutSettings(settings, settings.Int("stream.jobconf.truncate.limit", -1))
	env.PutPairs(strings.Split(settings.Get("stream.addenvironment", ""), " "))
	env["TMPDIR"] = settings.Get("", "${java.io.tmpdir}")
	return env.Pairs(), settings.Err()
}

func getenv(env []string, name string) (value string) {
	for _, pair := range env {
		if v, ok := strings.CutPrefix(pair, name+"="); ok {
			value = v
		}
	}
	return value
}
