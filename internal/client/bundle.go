// Package client holds what runs off the cluster, for the tezling command.
package client

import (
	"archive/tar"
	"bytes"
	"debug/elf"
	_ "embed"
	"errors"
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/klauspost/compress/gzip"
)

//go:embed hook.sh
var hook []byte

// SaveBundle writes the archive of [Bundle] to a local file.
func SaveBundle(path, binaryPath string) error {
	// Tez tells an archive from a plain file by its name alone.
	if !strings.HasSuffix(path, ".tar.gz") && !strings.HasSuffix(path, ".tgz") {
		return fmt.Errorf("%s must end in .tar.gz or .tgz, or YARN will not unpack it", path)
	}
	bundle, err := Bundle(binaryPath)
	if err != nil {
		return err
	}
	return os.WriteFile(path, bundle, 0o666)
}

// Bundle returns the archive that tez.aux.uris names: hook.sh and, beside it, a
// Linux binary, which is this program if binaryPath is empty. The same binary
// always gives the same bytes.
func Bundle(binaryPath string) ([]byte, error) {
	if binaryPath == "" {
		var err error
		if binaryPath, err = os.Executable(); err != nil {
			return nil, err
		}
	}
	binary, err := os.ReadFile(binaryPath)
	if err != nil {
		return nil, err
	}
	if !bytes.HasPrefix(binary, []byte(elf.ELFMAG)) {
		return nil, fmt.Errorf("%s is not a Linux program, so no NodeManager could start it: name a Linux build of tezling with --binary", binaryPath)
	}
	var bundle bytes.Buffer
	compressed := gzip.NewWriter(&bundle)
	archive := tar.NewWriter(compressed)
	add := func(name string, content []byte) error {
		header := &tar.Header{Name: name, Mode: 0o755, Size: int64(len(content)), ModTime: time.Unix(1<<30, 0)}
		if err := archive.WriteHeader(header); err != nil {
			return err
		}
		_, err := archive.Write(content)
		return err
	}
	err = errors.Join(add("hook.sh", hook), add("tezling", binary), archive.Close(), compressed.Close())
	return bundle.Bytes(), err
}
