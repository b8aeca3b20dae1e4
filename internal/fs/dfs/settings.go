package dfs

import (
	"fmt"
	"io/fs"
	"strings"
	"time"

	"github.com/tezling/tezling/internal/base/conf"
	"github.com/tezling/tezling/internal/fs/vfs"
	"github.com/tezling/tezling/internal/wire/pb/hdfspb"
)

const (
	defaultTimeout = 2 * time.Minute
	// A DataNode refuses a packet above 16 MiB, checksums and header included.
	maxPacketData = 2 << 20
	maxWindow     = 32 << 20
	// Each node of a pipeline waits this much longer than the next, so that the
	// one nearest to a failure reports it.
	timeoutPerNode = 5 * time.Second
	// A lease can be taken away once it has gone a minute without renewal.
	leaseInterval = 25 * time.Second
	// A DataNode that says it is restarting gets this long, if it has the last replica.
	restartWait = 30 * time.Second
)

type settings struct {
	umask       fs.FileMode
	useHostname bool

	retryPolicy
	socketTimeout time.Duration // for a DataNode to make progress
	readRetries   int
	readRetryStep time.Duration
	transfer      protection

	lastBlockRetries  int // for a block that is being written and has no replica
	lastBlockInterval time.Duration

	replication   int
	blockSize     int64
	checksum      hdfspb.Checksum_Type
	chunkSize     int
	packetData    int // a whole number of chunks
	window        int // in packets
	sendBuffer    int
	writeRetries  int
	restartWait   time.Duration
	excludeFor    time.Duration
	leaseInterval time.Duration
	replace       replacePolicy
}

// replacePolicy says when a pipeline that lost a node must get another.
type replacePolicy struct {
	never, always bool
	bestEffort    bool
	minNodes      int // enough to go on with if no node can be had; 0 means never
}

func (r replacePolicy) wanted(replication, left int) bool {
	return !r.never && left < replication && (r.always || replication >= 3 && left <= replication/2)
}

func readSettings(c *conf.Conf) (*settings, error) {
	for _, only := range [][2]string{
		{"hadoop.rpc.socket.factory.class.default", "org.apache.hadoop.net.StandardSocketFactory"},
		{"dfs.client.local.interfaces", ""},
	} {
		if err := vfs.Require(c, only[0], only[1]); err != nil {
			return nil, err
		}
	}
	umask, err := vfs.Umask(c)
	if err != nil {
		return nil, err
	}
	transfer, err := readProtection(c)
	if err != nil {
		return nil, err
	}
	timeout := func(d time.Duration) time.Duration {
		if d <= 0 { // Java would wait for ever
			return defaultTimeout
		}
		return d
	}
	const replace = "dfs.client.block.write.replace-datanode-on-failure."
	policy := strings.ToUpper(c.Trimmed(replace+"policy", "DEFAULT"))
	s := &settings{
		umask:             umask,
		useHostname:       c.Bool("dfs.client.use.datanode.hostname", false),
		retryPolicy:       readRetryPolicy(c),
		socketTimeout:     timeout(c.Millis("dfs.client.socket-timeout", 60_000)),
		readRetries:       c.Int("dfs.client.max.block.acquire.failures", 3),
		readRetryStep:     c.Millis("dfs.client.retry.window.base", 3000),
		transfer:          transfer,
		lastBlockRetries:  c.Int("dfs.client.retry.times.get-last-block-length", 3),
		lastBlockInterval: c.Millis("dfs.client.retry.interval-ms.get-last-block-length", 4000),
		restartWait:       restartWait,
		replication:       c.Int("dfs.replication", 3),
		blockSize:         c.Bytes("dfs.blocksize", 128<<20),
		chunkSize:         c.Int("dfs.bytes-per-checksum", 512),
		sendBuffer:        c.Int("dfs.client.socket.send.buffer.size", 0),
		writeRetries:      c.Int("dfs.client.block.write.retries", 3),
		excludeFor:        c.Millis("dfs.client.write.exclude.nodes.cache.expiry.interval.millis", 600_000),
		leaseInterval:     leaseInterval,
		replace: replacePolicy{
			never:      !c.Bool(replace+"enable", true) || policy == "NEVER" || policy == "DISABLE",
			always:     policy == "ALWAYS",
			bestEffort: c.Bool(replace+"best-effort", false),
			minNodes:   c.Int(replace+"min-replication", 0),
		},
	}
	packetSize, window := c.Int("dfs.client-write-packet-size", 64<<10), c.Int("dfs.client.write.max-packets-in-flight", 80)
	checksum := c.Get("dfs.checksum.type", "CRC32C")
	s.checksum = hdfspb.Checksum_Type(hdfspb.Checksum_Type_value[checksum])
	switch {
	case c.Err() != nil:
		return nil, c.Err()
	case s.checksum == hdfspb.Checksum_NULL:
		return nil, vfs.Unsupportedf("dfs.checksum.type is %q, and Go writes only CRC32C and CRC32", checksum)
	case s.chunkSize <= 0 || s.chunkSize > maxPacketData:
		return nil, fmt.Errorf("dfs.bytes-per-checksum is %d; set it to a number from 1 to %d", s.chunkSize, maxPacketData)
	case s.blockSize <= 0 || s.blockSize%int64(s.chunkSize) != 0:
		return nil, fmt.Errorf("dfs.blocksize is %d; set it to a multiple of dfs.bytes-per-checksum, which is %d", s.blockSize, s.chunkSize)
	case s.replication <= 0:
		return nil, fmt.Errorf("dfs.replication is %d; set it to 1 or more", s.replication)
	}
	s.packetData = max(1, min(packetSize, maxPacketData)/s.chunkSize) * s.chunkSize
	s.window = max(1, min(window, maxWindow/s.packetData))
	return s, nil
}

func (s *settings) pipelineTimeout(nodes int) time.Duration {
	return s.socketTimeout + time.Duration(nodes)*timeoutPerNode
}
