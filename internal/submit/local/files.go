package local

import (
	"archive/tar"
	"archive/zip"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/tezling/tezling/internal/submit/plan"
)

// localize copies a DAG's files into a directory, as a NodeManager does into its
// cache, so that tasks cannot change the originals. It returns the copies.
func localize(ctx context.Context, files []plan.File, dir string) (copies []string, _ error) {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return nil, err
	}
	defer root.Close()
	for _, f := range files {
		if err := fetch(ctx, root, f); err != nil {
			return nil, fmt.Errorf("shipping %s: %w", f.Path, err)
		}
		copies = append(copies, filepath.Join(dir, f.Name))
	}
	return copies, nil
}

// furnish makes a working directory that holds only links to the copies.
func furnish(workDir string, copies []string) error {
	if err := os.Mkdir(workDir, 0o700); err != nil {
		return err
	}
	for _, f := range copies {
		if err := os.Symlink(f, filepath.Join(workDir, filepath.Base(f))); err != nil {
			return err
		}
	}
	return nil
}

// openWhile opens a file whose reads fail once ctx is done.
func openWhile(ctx context.Context, name string) (_ *os.File, release func(), _ error) {
	f, err := os.Open(name)
	if err != nil {
		return nil, nil, err
	}
	stop := context.AfterFunc(ctx, func() { _ = f.Close() })
	return f, func() { stop(); _ = f.Close() }, nil
}

func fetch(ctx context.Context, cache *os.Root, f plan.File) error {
	source, release, err := openWhile(ctx, f.Path)
	if err != nil {
		return err
	}
	defer release()
	if !f.Archive {
		return writeFile(cache, f.Name, source)
	}
	if err := cache.Mkdir(f.Name, 0o755); err != nil {
		return err
	}
	dir, err := cache.OpenRoot(f.Name)
	if err != nil {
		return err
	}
	defer dir.Close()
	switch f.ArchiveSuffix() {
	case ".zip", ".jar":
		return unzip(dir, source)
	case ".tar":
		return untar(dir, source)
	case ".tar.gz", ".tgz":
		plain, err := gzip.NewReader(source)
		if err != nil {
			return err
		}
		return untar(dir, plain)
	}
	return errors.New("an archive's name must end in .zip, .jar, .tar, .tar.gz or .tgz")
}

// writeFile makes every file executable, as YARN does.
func writeFile(dir *os.Root, name string, content io.Reader) error {
	if err := dir.MkdirAll(filepath.Dir(name), 0o755); err != nil {
		return err
	}
	f, err := dir.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o755)
	if err != nil {
		return err
	}
	_, err = io.Copy(f, content)
	return errors.Join(err, f.Close())
}

func unzip(dir *os.Root, source *os.File) error {
	info, err := source.Stat()
	if err != nil {
		return err
	}
	archive, err := zip.NewReader(source, info.Size())
	if err != nil {
		return err
	}
	return fs.WalkDir(archive, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		content, err := archive.Open(name)
		if err != nil {
			return err
		}
		defer content.Close()
		return writeFile(dir, name, content)
	})
}

func untar(dir *os.Root, r io.Reader) error {
	for archive := tar.NewReader(r); ; {
		header, err := archive.Next()
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		name := filepath.Clean(header.Name)
		switch header.Typeflag {
		case tar.TypeDir:
			err = dir.MkdirAll(name, 0o755)
		case tar.TypeReg:
			err = writeFile(dir, name, archive)
		case tar.TypeSymlink:
			err = errors.Join(dir.MkdirAll(filepath.Dir(name), 0o755), dir.Symlink(header.Linkname, name))
		case tar.TypeLink:
			err = errors.Join(dir.MkdirAll(filepath.Dir(name), 0o755), dir.Link(header.Linkname, name))
		}
		if err != nil {
			return err
		}
	}
}
