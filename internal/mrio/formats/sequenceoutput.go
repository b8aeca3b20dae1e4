package formats

import (
	"fmt"
	"io"

	"github.com/tezling/tezling/child/ipo"
	"github.com/tezling/tezling/internal/base/codec"
	"github.com/tezling/tezling/internal/base/memory"
	"github.com/tezling/tezling/internal/base/writable"
	"github.com/tezling/tezling/internal/mrio/seqfile"
)

// SequenceOutput is the twin of SequenceFileOutputFormat.
func SequenceOutput(job Job) (Layout, error) {
	l := sequenceLayout{account: job.Account, blockSize: job.Conf.Int("io.seqfile.compress.blocksize", 1_000_000)}
	l.header.Key = job.Conf.Trimmed("mapreduce.job.output.key.class", writable.Long.Class)
	l.header.Value = job.Conf.Trimmed("mapreduce.job.output.value.class", writable.Text.Class)
	if err := job.checkSerialization(); err != nil {
		return nil, err
	}
	if err := job.checkTypes(l.header.Schema); err != nil || !job.Conf.Bool(compressKey, false) {
		return l, err
	}
	const typeKey = compressKey + ".type"
	switch kind := job.Conf.Get(typeKey, "RECORD"); kind {
	case "NONE":
		return l, nil
	case "RECORD", "BLOCK":
		l.header.Blocks = kind == "BLOCK"
	default:
		return nil, fmt.Errorf("setting %s is %q, but must be NONE, RECORD or BLOCK", typeKey, kind)
	}
	l.header.Codec = job.Conf.Get(compressKey+".codec", "org.apache.hadoop.io.compress.DefaultCodec")
	var err error
	l.codec, err = job.Codec(l.header.Codec)
	return l, err
}

type sequenceLayout struct {
	account   *memory.Account
	header    seqfile.Header
	codec     *codec.Codec // nil if nothing is compressed
	blockSize int
}

func (sequenceLayout) Extension() string { return "" }

func (l sequenceLayout) Check(schema ipo.Schema) error {
	return checkSchema("the SequenceFile, by mapreduce.job.output.key.class and mapreduce.job.output.value.class,", l.header.Schema, schema)
}

func (l sequenceLayout) NewWriter(file io.Writer, schema ipo.Schema) (Writer, error) {
	if err := l.Check(schema); err != nil {
		return nil, err
	}
	return seqfile.NewWriter(l.account, file, l.header, l.codec, l.blockSize), nil
}
