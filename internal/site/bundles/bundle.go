// Package bundles makes the archive that brings tezling to the nodes.
package bundles

import (
	"archive/tar"
	"bytes"
	"cmp"
	"debug/buildinfo"
	"debug/elf"
	_ "embed"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"time"

	"github.com/klauspost/compress/gzip"
)

//go:embed hook.sh
var hook []byte

// The names in and around a bundle.
const (
	// Module is the path of the Go module.
	Module = "github.com/tezling/tezling"
	// HookName and BinaryName are the files of a bundle.
	HookName   = "hook.sh"
	BinaryName = "tezling"
	// companionName is the Linux build in a release for another system.
	companionName = "tezling-linux-amd64"
)

// Bundle is the archive that tez.aux.uris names: hook.sh and, beside it, a Linux
// binary. The same binary always gives the same bytes.
type Bundle struct {
	Archive []byte
	Build
}

// Build describes a Linux binary of tezling.
type Build struct {
	Version  string `json:"version"`
	Platform string `json:"platform"`
	Dynamic  bool   `json:"-"` // it needs the node's C library
}

// New packs the binary at a path. If that is empty, it packs this program,
// whose version is given, or on other systems the Linux build that came with it.
func New(binaryPath, ownVersion string) (*Bundle, error) {
	own := binaryPath == ""
	if own {
		self, err := os.Executable()
		if err != nil {
			return nil, err
		}
		if binaryPath, err = LinuxBuild(runtime.GOOS, self); err != nil {
			return nil, err
		}
	}
	binary, err := os.ReadFile(binaryPath)
	if err != nil {
		return nil, err
	}
	build, err := ReadBuild(binary)
	if err != nil {
		return nil, fmt.Errorf("%s %w: name a Linux build of tezling with --binary", binaryPath, err)
	}
	if own {
		build.Version = ownVersion
	}
	archive, err := Pack(binary)
	return &Bundle{Archive: archive, Build: build}, err
}

// Save writes the archive to a local file.
func (b *Bundle) Save(path string) error {
	// Tez tells an archive from a plain file by its name alone.
	if !IsTarGz(path) {
		return fmt.Errorf("%s must end in .tar.gz or .tgz, or YARN will not unpack it", path)
	}
	return os.WriteFile(path, b.Archive, 0o666)
}

// LinuxBuild returns the path of the program for the nodes: self, or the build beside it.
func LinuxBuild(system, self string) (string, error) {
	if system == "linux" {
		return self, nil
	}
	self, err := filepath.EvalSymlinks(self)
	if err != nil {
		return "", err
	}
	companion := filepath.Join(filepath.Dir(self), companionName)
	if _, err := os.Stat(companion); err != nil {
		return "", fmt.Errorf("the nodes need a Linux build: keep the release's %s beside this program, or name one with --binary: %w", companionName, err)
	}
	return companion, nil
}

// ReadBuild refuses any program but tezling, because hook.sh would start it in
// place of every task. Its errors read on from the program's name.
func ReadBuild(binary []byte) (Build, error) {
	program, err := elf.NewFile(bytes.NewReader(binary))
	if err != nil {
		return Build{}, errors.New("is not a Linux program")
	}
	info, err := buildinfo.Read(bytes.NewReader(binary))
	if err != nil {
		return Build{}, errors.New("is not a build of tezling")
	}
	modules := append(info.Deps, &info.Main)
	ours := slices.IndexFunc(modules, func(m *debug.Module) bool { return m.Path == Module })
	if ours < 0 {
		return Build{}, errors.New("is not a build of tezling")
	}
	settings := make(map[string]string)
	for _, s := range info.Settings {
		settings[s.Key] = s.Value
	}
	if settings["GOOS"] != "linux" {
		return Build{}, fmt.Errorf("is built for %s", settings["GOOS"])
	}
	return Build{
		Version:  cmp.Or(strings.Trim(modules[ours].Version, "()"), "devel"),
		Platform: "linux/" + settings["GOARCH"],
		Dynamic:  slices.ContainsFunc(program.Progs, func(p *elf.Prog) bool { return p.Type == elf.PT_INTERP }),
	}, nil
}

// Pack returns the archive of a binary.
func Pack(binary []byte) ([]byte, error) {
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
	err := errors.Join(add(HookName, hook), add(BinaryName, binary), archive.Close(), compressed.Close())
	return bundle.Bytes(), err
}

// IsTarGz tells by a name.
func IsTarGz(name string) bool {
	return strings.HasSuffix(name, ".tar.gz") || strings.HasSuffix(name, ".tgz")
}

// IsArchive tells by a name.
func IsArchive(name string) bool {
	return IsTarGz(name) || strings.HasSuffix(name, ".tar") || strings.HasSuffix(name, ".zip")
}
