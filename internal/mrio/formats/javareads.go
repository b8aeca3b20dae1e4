package formats

import (
	"io"

	"github.com/tezling/tezling/internal/base/conf"
)

// The packets of a DataNode with Hadoop's default settings.
const (
	packetSize   = 64 << 10
	checksumSpan = 512
)

// readSizes are the settings that decide how Java's reads of a file fall.
type readSizes struct {
	buffer int
	block  int64
}

func findReadSizes(settings *conf.Conf) readSizes {
	return readSizes{
		buffer: settings.Int("io.file.buffer.size", 4096),
		block:  settings.Bytes("dfs.blocksize", 128<<20),
	}
}

// over returns a reader of a plain file whose reads end where Java's would.
func (s readSizes) over(file io.Reader, r Range) io.Reader {
	reads := &javaReads{file: file, offset: r.Start}
	if r.Path.Scheme == "hdfs" {
		reads.firstPacket = r.Start - r.Start%checksumSpan
		reads.packet = (max(int64(s.buffer), packetSize) + checksumSpan - 1) / checksumSpan * checksumSpan
		reads.block = s.block
	}
	return reads
}

// javaReads fills each buffer, except that a read from HDFS ends with its packet.
type javaReads struct {
	file   io.Reader
	offset int64

	firstPacket   int64 // its offset
	packet, block int64 // their sizes, or 0 for a local file
}

func (j *javaReads) Read(p []byte) (n int, err error) {
	if j.packet > 0 {
		blockStart := j.offset - j.offset%j.block
		inPacket := (j.offset - max(j.firstPacket, blockStart)) % j.packet
		p = p[:min(int64(len(p)), j.packet-inPacket, blockStart+j.block-j.offset)]
	}
	for n < len(p) && err == nil {
		var more int
		more, err = j.file.Read(p[n:])
		n += more
	}
	j.offset += int64(n)
	return n, err
}
