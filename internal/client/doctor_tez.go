package client

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/tezling/tezling/internal/container/jvm"
)

func (s *Site) checkTez(ctx context.Context, files *store) Finding {
	const (
		check   = "tez"
		onNode  = "run one job, and look for NATIVE_TASKS in its counters"
		nameTez = "make " + libKey + " name Tez's archive, or the directory of its jars"
	)
	if s.config.Bool("tez.ignore.lib.uris", false) {
		return warning(check, "tez.ignore.lib.uris is true, so Tez's jars are on the nodes and their version is not checked", onNode)
	}
	list := entries(s.config.Get(libKey, ""))
	if len(list) == 0 {
		return failure(check, libKey+" is not set, so no Tez job can start", "set TEZ_CONF_DIR to the directory of the site's tez-site.xml")
	}
	var jars jvm.Jars
	for _, entry := range list {
		if jars.Complete() { // later entries cannot change it, and may be out of Go's reach
			break
		}
		switch err := Classify(files.addJars(ctx, entry, &jars)); {
		case errors.Is(err, ErrUnsupported):
			return warning(check, "the version is not checked: "+err.Error(), onNode)
		case err != nil:
			return failure(check, err.Error(), nameTez)
		}
	}
	switch release, err := jars.Release(); {
	case errors.Is(err, jvm.ErrNoTez):
		return failure(check, fmt.Sprintf("%v in %s", err, libKey), nameTez)
	case err != nil:
		return failure(check, "every task would run on the JVM: "+err.Error(), "use a build with the protocol of Apache Tez 0.9.1 to 0.10.5")
	default:
		return passed(check, fmt.Sprintf("%s is Tez %s, whose protocol is known", strings.Join(list, ","), release.Version))
	}
}

// addJars reads those of Tez's jars that an entry of tez.lib.uris brings.
func (s *store) addJars(ctx context.Context, entry string, jars *jvm.Jars) error {
	name, err := uriToPath(entry)
	if err != nil {
		return err
	}
	if isArchive(name) {
		err := s.walkArchive(ctx, name, func(member string, content io.Reader) error {
			if !jvm.IsProtocolJar(member) {
				return nil
			}
			return addJar(jars, name+"!/"+member, content)
		})
		if err != nil {
			return fmt.Errorf("unpacking %s: %w", name, err)
		}
		return nil
	}
	files, err := s.List(ctx, s.config, name)
	if err != nil {
		return err
	}
	for _, file := range files {
		if !jvm.IsProtocolJar(file.Path) {
			continue
		}
		content, err := s.Open(ctx, s.config, file.Path)
		if err != nil {
			return err
		}
		if err := errors.Join(addJar(jars, file.Path, content), content.Close()); err != nil {
			return err
		}
	}
	return nil
}

func addJar(jars *jvm.Jars, name string, content io.Reader) error {
	jar, err := readWhole(content)
	if err != nil {
		return err
	}
	return jars.Add(name, bytes.NewReader(jar), int64(len(jar)))
}
