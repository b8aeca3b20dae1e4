package client

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"regexp"

	"github.com/tezling/tezling/internal/jvm"
)

var (
	apiJarName = regexp.MustCompile(`^tez-api(-[0-9].*)?\.jar$`)
	sideJar    = regexp.MustCompile(`-(tests|sources|javadoc)\.jar$`)
)

func isAPIJar(name string) bool {
	return apiJarName.MatchString(path.Base(name)) && !sideJar.MatchString(name)
}

func (s *Site) checkTez(ctx context.Context, files *store) Finding {
	const (
		check  = "tez"
		onNode = "run one job, and look for NATIVE_TASKS in its counters"
	)
	if s.config.Bool("tez.ignore.lib.uris", false) {
		return warning(check, "tez.ignore.lib.uris is true, so Tez's jars are on the nodes and their version is not checked", onNode)
	}
	list := entries(s.config.Get(libKey, ""))
	if len(list) == 0 {
		return failure(check, libKey+" is not set, so no Tez job can start", "set TEZ_CONF_DIR to the directory of the site's tez-site.xml")
	}
	for _, entry := range list {
		jar, err := files.findAPIJar(ctx, entry)
		switch err = Classify(err); {
		case errors.Is(err, ErrUnsupported):
			return warning(check, "the version is not checked: "+err.Error(), onNode)
		case err != nil:
			return failure(check, err.Error(), "make "+libKey+" name Tez's archive, or the directory of its jars")
		case jar == nil:
			continue
		}
		release, err := jvm.ReadRelease(bytes.NewReader(jar), int64(len(jar)))
		if err != nil {
			return failure(check, fmt.Sprintf("every task would run on the JVM: %s: %v", entry, err), "use Tez 0.9.2, or one from 0.10.0 to 0.10.5")
		}
		return passed(check, fmt.Sprintf("%s is Tez %s", entry, release.Version))
	}
	return failure(check, libKey+" holds no tez-api jar", "make it name Tez's archive, or the directory of its jars")
}

// findAPIJar returns the tez-api jar that an entry of tez.lib.uris brings, if any.
func (s *store) findAPIJar(ctx context.Context, entry string) (jar []byte, err error) {
	name, err := uriToPath(entry)
	if err != nil {
		return nil, err
	}
	if isArchive(name) {
		err := s.walkArchive(ctx, name, func(member string, content io.Reader) (err error) {
			if !isAPIJar(member) {
				return nil
			}
			if jar, err = readWhole(content); err != nil {
				return err
			}
			return fs.SkipAll
		})
		if err != nil {
			return nil, fmt.Errorf("unpacking %s: %w", name, err)
		}
		return jar, nil
	}
	files, err := s.List(ctx, s.config, name)
	for _, file := range files {
		if isAPIJar(file.Path) {
			content, err := s.Open(ctx, s.config, file.Path)
			if err != nil {
				return nil, err
			}
			defer content.Close()
			return readWhole(content)
		}
	}
	return nil, err
}
