// Package admin holds what an operator does to a site: install, doctor and assess.
package admin

import "github.com/tezling/tezling/internal/site/sites"

// Site is a site under an operator's care.
type Site struct {
	*sites.Site
	hive *HiveEnv // nil unless it has a hive-site.xml
}

// store adds the checks of a site's files.
type store struct{ *sites.Store }

func (s *Site) login() (*store, error) {
	files, err := s.Login()
	return &store{files}, err
}
