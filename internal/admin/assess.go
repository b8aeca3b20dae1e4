package admin

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/tezling/tezling/internal/admin/assess"
	"github.com/tezling/tezling/internal/site/sites"
)

// Assess sums up the records in a directory of the site's.
func (s *Site) Assess(ctx context.Context, dir string) (*assess.Report, error) {
	files, err := s.login()
	if err != nil {
		return nil, err
	}
	defer files.Close()
	entries, err := files.List(ctx, files.Config, dir)
	if err != nil {
		return nil, sites.Classify(err)
	}
	var names []string
	for _, entry := range entries {
		names = append(names, entry.Path)
	}
	report, err := readRecords(names, func(name string) (io.ReadCloser, error) { return files.Open(ctx, files.Config, name) })
	return report, sites.Classify(err)
}

// AssessLocal is [Site.Assess] for a directory of this machine.
func AssessLocal(dir string) (*assess.Report, error) {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return nil, fmt.Errorf("%w; name a directory of the cluster as hdfs:///path", err)
	}
	var names []string
	for _, entry := range entries {
		names = append(names, filepath.Join(dir, entry.Name()))
	}
	return readRecords(names, func(name string) (io.ReadCloser, error) { return os.Open(name) })
}

func readRecords(names []string, open func(name string) (io.ReadCloser, error)) (*assess.Report, error) {
	report := new(assess.Report)
	for _, name := range names {
		if !strings.HasSuffix(name, assess.Extension) {
			continue
		}
		file, err := open(name)
		if err != nil {
			return nil, err
		}
		err = report.Read(file)
		_ = file.Close()
		if err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
	}
	report.Rank()
	return report, nil
}
