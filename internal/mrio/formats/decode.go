package formats

import (
	"io"

	"github.com/tezling/tezling/internal/base/codec"
	"github.com/tezling/tezling/internal/fs/vfs"
)

// IsCompressed reports whether a file's name is that of a codec's files.
func (j Job) IsCompressed(path vfs.Path) bool { return codec.ClassForFile(j.Conf, path.Name()) != "" }

// Decompress returns the content of a whole file, by the codec that its name shows. Close leaves the file open.
func (j Job) Decompress(path vfs.Path, file io.Reader) (io.ReadCloser, error) {
	switch class := codec.ClassForFile(j.Conf, path.Name()); class {
	case "":
		return io.NopCloser(file), nil
	case codec.Bzip2Class:
		content, err := codec.NewBzip2Reader(j.Account)
		if err != nil {
			return nil, err
		}
		content.Reset(file, 0, vfs.Far, func(int64) {})
		return wholeBzip2{content}, nil
	default:
		c, err := j.Codec(class)
		if err != nil {
			return nil, err
		}
		return c.In(j.Account).NewReader(file), nil
	}
}

type wholeBzip2 struct{ *codec.Bzip2Reader }

func (w wholeBzip2) Close() error {
	w.Bzip2Reader.Close()
	return nil
}
