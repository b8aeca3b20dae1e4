package shuffle

import (
	"fmt"
	"path"
	"strings"

	"github.com/tezling/tezling/child/ipo"
	"github.com/tezling/tezling/internal/codec"
	"github.com/tezling/tezling/internal/conf"
	"github.com/tezling/tezling/internal/writable"
	"github.com/tezling/tezling/security"
)

// Service is the node's shuffle service, as a container knows it.
type Service struct {
	// Port returns the port of the auxiliary service with the given id.
	Port func(serviceID string) (int, error)
	// Token is the job's token, which signs requests to the service.
	Token security.Token
}

// edge is what both ends of an edge must agree on.
type edge struct {
	conf       *conf.Conf
	key, value writable.Type
	order      writable.Order
	codec      *codec.Codec // nil unless the edge is compressed
	sortFactor int          // the most segments to merge at once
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
	if e.order, err = keyOrder(c.Catalog, settings, e.key); err != nil {
		return nil, err
	}
	if e.codec, err = segmentCodec(c.Catalog, settings); err != nil {
		return nil, err
	}
	if err := checkPlugins(settings); err != nil {
		return nil, err
	}
	return e, settings.Err()
}

func recordType(catalog *ipo.Catalog, settings *conf.Conf, key string) (writable.Type, error) {
	class := settings.Trimmed(key, "")
	if class == "" {
		return writable.Type{}, ipo.Unsupportedf("RECORD_TYPE", "the edge does not set %s", key)
	}
	return ipo.Find[writable.Type](catalog, class)
}

func keyOrder(catalog *ipo.Catalog, settings *conf.Conf, key writable.Type) (writable.Order, error) {
	if class := settings.Trimmed("tez.runtime.key.comparator.class", ""); class != "" {
		return ipo.Find[writable.Order](catalog, class)
	}
	return key.Order, nil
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

// checkPlugins refuses the settings that put Java code on the records' way.
func checkPlugins(settings *conf.Conf) error {
	if class, ok := settings.Lookup("tez.runtime.combiner.class"); ok {
		return ipo.Unsupportedf("COMBINER", "the combiner %s has no Go twin", class)
	}
	const stockFiles = "org.apache.tez.runtime.library.common.task.local.output.TezTaskOutputFiles"
	if class := settings.Trimmed("tez.runtime.task.local.output.manager", stockFiles); class != stockFiles {
		return ipo.Unsupportedf("SETTING", "the output file manager %s has no Go twin", class)
	}
	// Java takes the first serialization that accepts a class.
	const serializers = "org.apache.hadoop.io.serializer."
	for _, class := range settings.Strings("io.serializations", serializers+"WritableSerialization") {
		switch class {
		case serializers + "WritableSerialization":
			return nil
		case serializers + "JavaSerialization", serializers + "avro.AvroSpecificSerialization":
			// These accept none of Hadoop's own Writables.
		default:
			return ipo.Unsupportedf("SERIALIZATION", "the serialization %s has no Go twin", class)
		}
	}
	return ipo.Unsupportedf("SERIALIZATION", "io.serializations does not list %sWritableSerialization", serializers)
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
