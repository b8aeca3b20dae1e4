package filesys

import "github.com/tezling/tezling/child/ipo"

const catalogName = "tezling.FileSystems"

// Kind implements [ipo.Twin].
func (*Set) Kind() string { return "file systems" }

// Offer lets the parts of a Go program find their container's file systems.
func (s *Set) Offer(catalog *ipo.Catalog) { catalog.Add(catalogName, s) }

// Offered returns what [Set.Offer] has left in a catalog, or nil.
func Offered(catalog *ipo.Catalog) *Set {
	s, _ := ipo.Find[*Set](catalog, catalogName)
	return s
}
