package admin

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/tezling/tezling/internal/container/protocol"
	"github.com/tezling/tezling/internal/site/bundles"
	"github.com/tezling/tezling/internal/site/findings"
	"github.com/tezling/tezling/internal/site/sites"
)

func (s *Site) checkTez(ctx context.Context, files *store) findings.Finding {
	const (
		check   = "tez"
		onNode  = "run one job, and look for NATIVE_TASKS in its counters"
		nameTez = "make " + sites.LibKey + " name Tez's archive, or the directory of its jars"
	)
	if s.Config.Bool("tez.ignore.lib.uris", false) {
		return findings.Warn(check, "tez.ignore.lib.uris is true, so Tez's jars are on the nodes and their version is not checked", onNode)
	}
	list := sites.Entries(s.Config.Get(sites.LibKey, ""))
	if len(list) == 0 {
		return findings.Fail(check, sites.LibKey+" is not set, so no Tez job can start", "set TEZ_CONF_DIR to the directory of the site's tez-site.xml")
	}
	var jars protocol.Jars
	for _, entry := range list {
		if jars.Complete() { // later entries cannot change it, and may be out of Go's reach
			break
		}
		switch err := sites.Classify(files.addJars(ctx, entry, &jars)); {
		case errors.Is(err, sites.ErrUnsupported):
			return findings.Warn(check, "the version is not checked: "+err.Error(), onNode)
		case err != nil:
			return findings.Fail(check, err.Error(), nameTez)
		}
	}
	switch release, err := jars.Release(); {
	case errors.Is(err, protocol.ErrNoTez):
		return findings.Fail(check, fmt.Sprintf("%v in %s", err, sites.LibKey), nameTez)
	case err != nil:
		return findings.Fail(check, "every task would run on the JVM: "+err.Error(), "use a build with the protocol of Apache Tez 0.9.1 to 0.10.5")
	default:
		return findings.Pass(check, fmt.Sprintf("%s is Tez %s, whose protocol is known", strings.Join(list, ","), release.Version))
	}
}

// addJars reads those of Tez's jars that an entry of tez.lib.uris brings.
func (s *store) addJars(ctx context.Context, entry string, jars *protocol.Jars) error {
	name, err := sites.URIToPath(entry)
	if err != nil {
		return err
	}
	if bundles.IsArchive(name) {
		err := s.walkArchive(ctx, name, func(member string, content io.Reader) error {
			if !protocol.IsJar(member) {
				return nil
			}
			return addJar(jars, name+"!/"+member, content)
		})
		if err != nil {
			return fmt.Errorf("unpacking %s: %w", name, err)
		}
		return nil
	}
	files, err := s.List(ctx, s.Config, name)
	if err != nil {
		return err
	}
	for _, file := range files {
		if !protocol.IsJar(file.Path) {
			continue
		}
		content, err := s.Open(ctx, s.Config, file.Path)
		if err != nil {
			return err
		}
		if err := errors.Join(addJar(jars, file.Path, content), content.Close()); err != nil {
			return err
		}
	}
	return nil
}

func addJar(jars *protocol.Jars, name string, content io.Reader) error {
	jar, err := readWhole(content)
	if err != nil {
		return err
	}
	return jars.Add(name, bytes.NewReader(jar), int64(len(jar)))
}
