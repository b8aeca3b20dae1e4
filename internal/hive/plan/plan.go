// Package plan finds what the hook has exported for a vertex, and checks that it belongs to the task.
package plan

import (
	"bytes"
	"compress/zlib"
	"encoding/base64"
	"fmt"
	"io"
	"path"
	"slices"
	"strings"
	"sync"

	"google.golang.org/protobuf/encoding/prototext"

	"github.com/tezling/tezling/child/ipo"
	"github.com/tezling/tezling/internal/base/conf"
	"github.com/tezling/tezling/internal/fs/vfs"
	"github.com/tezling/tezling/internal/wire/pb/hivepb"
)

const (
	// Hook is the class that exports plans.
	Hook = "io.github.tezling.hive.Hook"

	exportKey = "tezling.hive.plan." // and the vertex's name
	version   = 1
	// maxSize bounds a plan's text. A scan of 100,000 partitions has about 20 MiB.
	maxSize  = 64 << 20
	maxDepth = 2000
)

// refusalCodes are those that a hook may give, since a code becomes a counter's name.
var refusalCodes = []string{
	ipo.ReasonHiveOperator, ipo.ReasonHiveFunction, ipo.ReasonHiveType, ipo.ReasonHivePlan,
	ipo.ReasonInputFormat, ipo.ReasonOutputFormat, ipo.ReasonSetting,
}

// Loader keeps the last plan, which a task's parts and the vertex's next tasks ask for again. The
// zero value is ready, and it is safe for concurrent use.
type Loader struct {
	mu     sync.Mutex
	export string
	vertex *hivepb.Vertex
}

// Load returns the plan of the vertex whose settings are given, or an [*ipo.Unsupported]. The plan must not be changed.
func (l *Loader) Load(settings *conf.Conf) (*hivepb.Vertex, error) {
	name := settings.Get("__hive.context.name", "")
	export, ok := settings.Lookup(exportKey + name)
	if !ok {
		return nil, ipo.Unsupportedf(ipo.ReasonProcessor, "Hive has exported no plan; to run it in Go, add %s to hive.exec.pre.hooks, and see what that says in Hive's log", Hook)
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.vertex != nil && export == l.export {
		return l.vertex, checkQuery(l.vertex, settings, name)
	}
	vertex, err := decode(export)
	if err != nil {
		return nil, Invalidf("the exported plan cannot be read, and may be from a later hook: %v", err)
	}
	err = check(vertex, settings, name)
	if err != nil {
		return nil, err
	}
	l.export, l.vertex = export, vertex
	return vertex, nil
}

// Invalidf returns the reason to hand over a plan that makes no sense.
func Invalidf(format string, args ...any) error {
	return ipo.Unsupportedf(ipo.ReasonHivePlan, format, args...)
}

func decode(export string) (*hivepb.Vertex, error) {
	text, err := unpack(export)
	if err != nil {
		return nil, err
	}
	vertex := new(hivepb.Vertex)
	return vertex, prototext.UnmarshalOptions{RecursionLimit: maxDepth}.Unmarshal(text, vertex)
}

// unpack undoes Base64 and zlib.
func unpack(packed string) ([]byte, error) {
	r, err := zlib.NewReader(base64.NewDecoder(base64.StdEncoding, strings.NewReader(packed)))
	if err != nil {
		return nil, err
	}
	text, err := io.ReadAll(io.LimitReader(r, maxSize+1))
	if len(text) > maxSize {
		return nil, fmt.Errorf("it has more than %d MiB", maxSize>>20)
	}
	return text, err
}

func check(vertex *hivepb.Vertex, settings *conf.Conf, name string) error {
	if vertex.GetVersion() != version {
		return Invalidf("the hook has exported version %d of a plan, and this binary reads version %d", vertex.GetVersion(), version)
	}
	err := checkQuery(vertex, settings, name)
	if err != nil {
		return err
	}
	if refusal := vertex.GetRefusal(); refusal != nil {
		if slices.Contains(refusalCodes, refusal.GetCode()) {
			return &ipo.Unsupported{Code: refusal.GetCode(), Reason: refusal.GetReason()}
		}
		return Invalidf("%s", refusal.GetReason())
	}
	kryo, err := hivesOwn(settings, vertex.GetRoot().GetScan() != nil)
	if err != nil {
		return Invalidf("Hive's own plan cannot be read: %v", err)
	}
	return checkOperators(vertex.GetRoot(), kryo)
}

func checkQuery(vertex *hivepb.Vertex, settings *conf.Conf, name string) error {
	if vertex.GetQueryId() != settings.Get("hive.query.id", "") || vertex.GetName() != name {
		return Invalidf("the exported plan is of another query: %s of %s", vertex.GetName(), vertex.GetQueryId())
	}
	return nil
}

// hivesOwn returns the plan that Java would run, as Kryo wrote it.
func hivesOwn(settings *conf.Conf, isMap bool) ([]byte, error) {
	dir, err := vfs.ParsePath(settings.Get("hive.exec.plan", ""))
	if err != nil {
		return nil, err
	}
	file := "reduce.xml"
	if isMap {
		file = "map.xml"
	}
	return unpack(settings.Get(path.Join(dir.Path, file), ""))
}

// checkOperators notices a plan that Hive has made anew since the export.
func checkOperators(operator *hivepb.Operator, kryo []byte) error {
	if id := []byte(operator.GetId()); len(id) > 0 {
		// Kryo ends an ASCII string by setting the top bit of its last byte.
		id[len(id)-1] |= 0x80
		if !bytes.Contains(kryo, id) {
			return Invalidf("the exported plan is stale: Hive's own has no operator %s", operator.GetId())
		}
	}
	for _, child := range operator.GetChildren() {
		err := checkOperators(child, kryo)
		if err != nil {
			return err
		}
	}
	return nil
}
