// Package catalog gives a container that is built on package child every twin that
// the tezling command has.
package catalog

import (
	"github.com/tezling/tezling/child/ipo"
	"github.com/tezling/tezling/hdfsio"
	"github.com/tezling/tezling/internal/fs/filesys"
	"github.com/tezling/tezling/internal/shuffle"
	"github.com/tezling/tezling/internal/twins/stock"
	"github.com/tezling/tezling/security"
)

// Shuffle is what a container knows of its node's shuffle service.
type Shuffle struct {
	// Token is the job's token, which signs requests to the service.
	Token security.Token
	// Port returns the port of the auxiliary service with the given id.
	Port func(serviceID string) (int, error)
}

// Stock returns a new catalog with the twins of Tez's and Hadoop's processors, inputs,
// outputs, formats, codecs and record types. Add your own before the container starts.
func Stock(files *hdfsio.FileSystems, service Shuffle) *ipo.Catalog {
	return stock.Catalog((*filesys.Set)(files), shuffle.Service{Token: service.Token, Port: service.Port})
}
