package admin

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"strings"

	"github.com/klauspost/compress/gzip"

	"github.com/tezling/tezling/internal/site/bundles"
)

// maxInMemory bounds a zip archive, and any one member of an archive.
const maxInMemory = 512 << 20

// walkArchive visits the regular files of an archive, until visit returns an
// error or fs.SkipAll. As for YARN, the name tells the format.
func (s *store) walkArchive(ctx context.Context, name string, visit func(member string, content io.Reader) error) error {
	file, err := s.Open(ctx, s.Config, name)
	if err != nil {
		return err
	}
	defer file.Close()
	switch {
	case strings.HasSuffix(name, ".zip"):
		err = walkZip(file, visit)
	case bundles.IsTarGz(name):
		err = walkTarGz(file, visit)
	default:
		err = walkTar(file, visit)
	}
	if errors.Is(err, fs.SkipAll) {
		return nil
	}
	return err
}

func walkTarGz(r io.Reader, visit func(string, io.Reader) error) error {
	plain, err := gzip.NewReader(r)
	if err != nil {
		return err
	}
	if err := walkTar(plain, visit); err != nil {
		return err
	}
	_, err = io.Copy(io.Discard, plain) // the checksum comes last
	return err
}

func walkTar(r io.Reader, visit func(string, io.Reader) error) error {
	for archive := tar.NewReader(r); ; {
		header, err := archive.Next()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err == nil && header.Typeflag == tar.TypeReg {
			err = visit(header.Name, archive)
		}
		if err != nil {
			return err
		}
	}
}

func walkZip(r io.Reader, visit func(string, io.Reader) error) error {
	whole, err := readWhole(r)
	if err != nil {
		return err
	}
	archive, err := zip.NewReader(bytes.NewReader(whole), int64(len(whole)))
	if err != nil {
		return err
	}
	for _, member := range archive.File {
		if !member.Mode().IsRegular() {
			continue
		}
		content, err := member.Open()
		if err != nil {
			return err
		}
		if err := errors.Join(visit(member.Name, content), content.Close()); err != nil {
			return err
		}
	}
	return nil
}

func readWhole(r io.Reader) ([]byte, error) {
	content, err := io.ReadAll(io.LimitReader(r, maxInMemory+1))
	if len(content) > maxInMemory {
		return nil, fmt.Errorf("a file is above the limit of %d MiB", maxInMemory>>20)
	}
	return content, err
}
