package conf

import (
	"bytes"
	"path/filepath"
)

// SiteFile says where one of a Conf's site files came from.
type SiteFile struct {
	Path     string
	Includes []string // paths and URLs, at any depth
	Shadowed []string // files of the same name and another content, later on the classpath
}

// SiteFiles returns the site files that were found, in the order in which they apply.
func (c *Conf) SiteFiles() (found []SiteFile) {
	for _, f := range c.Early().files {
		r, err := f.read()
		if err == nil && len(r.origins) > 0 {
			found = append(found, SiteFile{Path: r.origins[0], Includes: r.origins[1:], Shadowed: c.path.shadowed(f.name)})
		}
	}
	return found
}

// shadowed returns the files that differ from the first of their name.
func (p *classpath) shadowed(name string) (paths []string) {
	first, _ := p.find(name)
	if first == nil {
		return nil
	}
	for _, entry := range p.entries {
		path := filepath.Join(entry, name)
		doc, err := readFile(path)
		if err != nil || doc != nil && !bytes.Equal(doc.data, first.data) {
			paths = append(paths, path)
		}
	}
	return paths
}
