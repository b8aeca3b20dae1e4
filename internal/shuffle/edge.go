package shuffle

import (
	"cmp"
	"fmt"
	"io"
	"path"
	"strings"

	"github.com/tezling/tezling/child/ipo"
	"github.com/tezling/tezling/internal/base/codec"
	"github.com/tezling/tezling/internal/base/conf"
	"github.com/tezling/tezling/internal/base/memory"
	"github.com/tezling/tezling/internal/base/writable"
	"github.com/tezling/tezling/internal/shuffle/ifile"
	"github.com/tezling/tezling/security"
)

// Service is the node's shuffle service, as a container knows it.
type Service struct {
	// Port returns the port of the auxiliary service with the given id.
	Port func(serviceID string) (int, error)
	// Token is the job's token, which signs requests to the service.
	Token security.Token
	// DataInEvents says that the consumers' Tez can take a small output from its event.
	DataInEvents bool
}

// edge is what both ends of an edge must agree on.
type edge struct {
	conf       *conf.Conf
	account    *memory.Account
	key, value writable.Type
	bare       framing
	order      writable.Order // of the keys as they are stored; unset on an unordered edge
	combiner   *combiner      // nil unless the edge is ordered and has one
	codec      *codec.Codec   // nil unless the edge is compressed
	sortFactor int            // the most segments to merge at once
	serviceID  string
	dag        int
}

// resolveEdge reads an edge's settings, with no side effect. It returns an
// [*ipo.Unsupported] for anything that Go would not do exactly as Java does.
func resolveEdge(c *ipo.Context) (*edge, error) {
	settings, err := conf.WithPayload(c.Config, c.Payload)
	if err != nil {
		return nil, fmt.Errorf("reading the settings of the edge with %s: %w", c.Name, err)
	}
	e := &edge{
		conf:       settings,
		account:    memory.Of(c.Account),
		sortFactor: max(settings.Int("tez.runtime.io.sort.factor", 100), 2),
		serviceID:  settings.Get("tez.am.shuffle.auxiliary-service.id", "mapreduce_shuffle"),
		dag:        c.Attempt.DAG,
	}
	if e.key, err = recordType(c.Catalog, settings, "tez.runtime.key.class"); err != nil {
		return nil, err
	}
	if e.value, err = recordType(c.Catalog, settings, "tez.runtime.value.class"); err != nil {
		return nil, err
	}
	if e.bare, err = readFraming(c.Catalog, settings, e.schema()); err != nil {
		return nil, err
	}
	if e.codec, err = segmentCodec(c.Catalog, settings); err != nil {
		return nil, err
	}
	const stockFiles = "org.apache.tez.runtime.library.common.task.local.output.TezTaskOutputFiles"
	if class := settings.Trimmed("tez.runtime.task.local.output.manager", stockFiles); class != stockFiles {
		return nil, ipo.Unsupportedf(ipo.ReasonSetting, "the output file manager %s has no Go twin", class)
	}
	return e, settings.Err()
}

// resolveOrderedEdge also reads the settings that only sorting heeds.
func resolveOrderedEdge(c *ipo.Context) (*edge, error) {
	e, err := resolveEdge(c)
	if err != nil {
		return nil, err
	}
	if e.order, err = e.keyOrder(c.Catalog); err != nil {
		return nil, err
	}
	if e.combiner, err = newCombiner(c, e); err != nil {
		return nil, err
	}
	return e, e.conf.Err()
}

func recordType(catalog *ipo.Catalog, settings *conf.Conf, key string) (writable.Type, error) {
	class := settings.Trimmed(key, "")
	if class == "" {
		return writable.Type{}, ipo.Unsupportedf(ipo.ReasonRecordType, "the edge does not set %s", key)
	}
	return ipo.Find[writable.Type](catalog, class)
}

func (e *edge) keyOrder(catalog *ipo.Catalog) (order writable.Order, err error) {
	order, keys := e.key.Order, e.key.Class
	class := e.conf.Trimmed(sortComparatorKey, "")
	if class != "" {
		if order, err = findOrder(catalog, e.conf, class); err != nil {
			return order, err
		}
	}
	if e.bare.key {
		keys = writable.BareBytes
	}
	// Java would compare whatever bytes lie where the comparator expects its own.
	if cmp.Or(order.Key, e.key.Class) != keys {
		return order, ipo.Unsupportedf(ipo.ReasonComparator, "the comparator %s is not made for keys of %s", cmp.Or(class, "of "+e.key.Class), keys)
	}
	return order, nil
}

func segmentCodec(catalog *ipo.Catalog, settings *conf.Conf) (*codec.Codec, error) {
	if !settings.Bool("tez.runtime.compress", false) {
		return nil, nil
	}
	class := settings.Get("tez.runtime.compress.codec", "org.apache.hadoop.io.compress.DefaultCodec")
	twin, err := ipo.Find[codec.Codec](catalog, class)
	if err != nil {
		return nil, err
	}
	twin, err = twin.Configure(settings)
	return &twin, err
}

// schema returns the classes of the edge's records.
func (e *edge) schema() ipo.Schema { return ipo.Schema{Key: e.key.Class, Value: e.value.Class} }

// composite says that the service is Tez's own, which keeps each DAG's files
// apart and serves several partitions in one reply.
func (e *edge) composite() bool { return strings.Contains(e.serviceID, "tez") }

// root returns the folder, within a local directory, of this DAG's files.
func (e *edge) root() string {
	if e.composite() {
		return fmt.Sprintf("dag_%d", e.dag)
	}
	return ""
}

// outputDir returns the folder from which a path component is served.
func (e *edge) outputDir(component string) string { return path.Join(e.root(), "output", component) }

// dataFile returns the name of a path component's segments.
func (e *edge) dataFile(component string) string {
	return path.Join(e.outputDir(component), "file.out")
}

// indexFile returns the name of a path component's index.
func (e *edge) indexFile(component string) string { return e.dataFile(component) + ".index" }

// scratchDir returns the folder for the temporary files of an input or output.
func (e *edge) scratchDir(uniqueID string) string { return path.Join(e.root(), uniqueID) }

// warnOfLeftovers logs a failed clean-up, which is no reason to fail an attempt.
func warnOfLeftovers(c *ipo.Context, err error) {
	if err != nil {
		c.Log.Warn("A shuffle file stays until the application ends", "error", err)
	}
}

// mergeWidth returns how many files one merge may read in the given memory. It
// is at least floor, unless that many would take more than a few MiB.
func (e *edge) mergeWidth(room, floor int64) int {
	perFile := int64(ifile.WindowSize)
	if e.codec != nil {
		perFile += e.codec.Footprint()
	}
	return min(e.sortFactor, int(max(room/perFile, min(floor, 8<<20/perFile))))
}

// newWriter returns a writer of the edge's files, which uses a second thread if there is one.
func (e *edge) newWriter(dst io.Writer, threads int) (*ifile.Writer, error) {
	if threads > 1 {
		return ifile.NewWriterBehind(e.account, dst, e.codec)
	}
	return ifile.NewWriter(e.account, dst, e.codec)
}
