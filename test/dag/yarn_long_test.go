//go:build long

package dag

import (
	"testing"

	"github.com/tezling/tezling/internal/testkit/minicluster"
)

func TestShapesOnYARN(t *testing.T) {
	dir := minicluster.Shared(t).ConfDir()
	t.Setenv("HADOOP_CONF_DIR", dir)
	t.Setenv("TEZ_CONF_DIR", dir)
	runShapes(t, true)
}
