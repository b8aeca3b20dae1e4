//go:build long

package mrio

import (
	"strings"
	"testing"

	"github.com/tezling/tezling/internal/mrio/splits"
	"github.com/tezling/tezling/internal/testkit/minicluster"
	"github.com/tezling/tezling/internal/testkit/vfstest"
)

// On HDFS, Java's reads also end with each packet and each block.
func TestDelimiterOnHDFSEqualsJavas(t *testing.T) {
	const blockSize = "1048576"
	cluster, err := minicluster.Start(t.Context(), minicluster.HDFSOnly, "dfs.blocksize="+blockSize)
	vfstest.Must(t, err)
	defer func() { vfstest.Must(t, cluster.Close()) }()
	text := dashedText(1, 1_400_000)
	vfstest.Must(t, cluster.Put("/dashed", strings.NewReader(text)))

	file := splits.Range{Path: "hdfs://" + cluster.NameNode + "/dashed", Length: int64(len(text))}
	cases := dashedCases(file, "4096", 70_001, 900_700, 1<<20)
	for _, c := range cases {
		c.settings["dfs.blocksize"] = blockSize
	}
	compareReads(t, cases)
}
