package launch

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"runtime/pprof"

	"github.com/tezling/tezling/internal/base/conf"
	"github.com/tezling/tezling/umbilical"
)

// startProfile profiles an attempt if tezling.profile asks for it. The function
// it returns writes the profiles to the log directory.
func (c *container) startProfile(task *umbilical.Task) (stop func()) {
	const key = "tezling.profile"
	var cpu, heap bytes.Buffer
	if !conf.New(task.Config).Bool(key, c.settings.Early().Bool(key, false)) || pprof.StartCPUProfile(&cpu) != nil {
		return func() {}
	}
	return func() {
		pprof.StopCPUProfile()
		save := func(kind string, profile *bytes.Buffer) error {
			return os.WriteFile(filepath.Join(c.LogDir, kind+"_"+task.Attempt.String()+".pprof"), profile.Bytes(), 0o666)
		}
		if err := errors.Join(save("cpu", &cpu), pprof.WriteHeapProfile(&heap), save("heap", &heap)); err != nil {
			c.log.Warn("writing the attempt's profiles", "error", err)
		}
	}
}
