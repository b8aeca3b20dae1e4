package admin

import (
	"fmt"

	"github.com/tezling/tezling/internal/site/findings"
	"github.com/tezling/tezling/internal/site/sites"
)

// exposureFindings returns a warning for each way in which the permissions fall short.
func exposureFindings(e sites.Exposure) (found []findings.Finding) {
	if e.Private != "" {
		found = append(found, findings.Warn("permissions",
			fmt.Sprintf("not everyone can read %s, so other users' jobs cannot start, and YARN keeps a copy for each user who can", e.Private),
			"run: hdfs dfs -chmod o+rX "+shellQuote(e.Private)))
	}
	if e.Writable != "" {
		found = append(found, findings.Warn("permissions",
			fmt.Sprintf("anyone can write to %s, and every task runs what the bundle holds", e.Writable),
			"run: hdfs dfs -chmod o-w "+shellQuote(e.Writable)))
	}
	return found
}
