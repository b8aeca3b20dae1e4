package admin

import (
	"fmt"
	"strconv"

	"github.com/tezling/tezling/internal/site/findings"
)

// waits are the settings that decide how long a query waits for its first container. With Tez's
// defaults, that is most of what a small query takes.
var waits = []struct {
	key            string
	usual, advised int
	effect         string
}{
	{"tez.am.am-rm.heartbeat.interval-ms.max", 1000, 250, "a query can wait a second for each new container"},
	{"tez.am.session.min.held-containers", 0, 1, "a query that follows a pause finds no container"},
}

// ShorterWaits returns the settings that doctor advises for small queries.
func ShorterWaits() map[string]string {
	settings := make(map[string]string)
	for _, w := range waits {
		settings[w.key] = strconv.Itoa(w.advised)
	}
	return settings
}

// checkWaits gives advice, which is no warning: a site may have its reasons. It leaves alone what a site has tuned.
func (s *Site) checkWaits() (found []findings.Finding) {
	for _, w := range waits {
		if s.hive != nil && s.Config.Int(w.key, w.usual) == w.usual {
			advice := findings.Pass("waits", fmt.Sprintf("%s is %d, so %s", w.key, w.usual, w.effect))
			advice.Fix = fmt.Sprintf("to answer small queries sooner, set it to %d", w.advised)
			found = append(found, advice)
		}
	}
	return found
}
