package parquet

import (
	"cmp"
	"flag"
	"fmt"
	"strconv"
	"strings"
	"testing"

	"github.com/tezling/tezling/internal/testkit/scantest"
)

var update = flag.Bool("update", false, "have Java write the files in testdata again")

const (
	commonColumns = `optional int64 l; optional boolean b; required int32 i; optional double d;
		optional group nested { optional int32 x; optional int32 y; }
		optional binary text (STRING); optional fixed_len_byte_array(6) small (DECIMAL(12,2));
		optional fixed_len_byte_array(16) large (DECIMAL(38,9)); optional int32 day (DATE); optional int96 time;`
	allColumns = commonColumns + `repeated int32 many; optional float f; required binary name (STRING);
		optional int32 i8 (INTEGER(8,true)); optional int32 i16 (INTEGER(16,true)); optional int32 u8 (INTEGER(8,false));
		optional int32 u32 (INTEGER(32,false)); optional int64 u64 (INTEGER(64,false)); optional int64 clock (TIME(MICROS,true));
		optional int32 d32 (DECIMAL(9,2)); optional int64 d64 (DECIMAL(18,2)); optional binary digits (DECIMAL(25,9));
		optional binary bytes; optional binary symbol (ENUM); optional fixed_len_byte_array(5) fixed;` + int64Times
	int64Times = `optional int64 millis (TIMESTAMP(MILLIS,true)); optional int64 micros (TIMESTAMP(MICROS,false));
		optional int64 nanos (TIMESTAMP(NANOS,true));`
)

// command returns a line for the oracle. Settings are separated by spaces.
func command(name, path, schema, argument, zone, settings string) string {
	words := []string{name, path, strings.Join(strings.Fields(schema), " "), argument, cmp.Or(zone, "UTC")}
	return strings.Join(append(words, strings.Fields(settings)...), "\t")
}

func write(path, columns string, rows int, settings string) string {
	return command("write", path, columns, strconv.Itoa(rows), "", settings)
}

func (r Request) structType() string {
	var columns []string
	for _, field := range r.Fields {
		columns = append(columns, field.Name+":"+field.Type.String())
	}
	return "struct<" + strings.Join(columns, ",") + ">"
}

// list returns the command by which Hive serves a request.
func (r Request) list(path, listing string) string {
	reader := "rows"
	if r.Vectorized {
		reader = "vectors"
	}
	settings := fmt.Sprintf(`start=%d length=%d parquet.column.index.access=%t hive.parquet.date.proleptic.gregorian.default=%t
		hive.parquet.timestamp.skip.conversion=%t hive.parquet.timestamp.legacy.conversion.enabled=%t`,
		r.Start, min(r.Length, 1<<40), r.ByPosition, r.ProlepticByDefault, !r.ShiftForeignZones, !r.ModernZonesByDefault)
	return command(reader, path, r.structType(), listing, r.Zone, settings)
}

// tinySamples hold the same rows, which Hive lists in testdata/tiny.txt. Small pages of no codec let
// damage reach every decoder.
var tinySamples = map[string]string{
	"testdata/codes.parquet":  "",
	"testdata/plain.parquet":  "dictionary.bytes=0",
	"testdata/deltas.parquet": "dictionary.bytes=0 version=v2",
	"testdata/split.parquet":  "dictionary.bytes=0 version=v2 split=true codec=SNAPPY",
}

// pagedSample has several row groups of many pages, most of whose dictionaries overflow.
const pagedSample = "testdata/paged.parquet"

func TestUpdateSamples(t *testing.T) {
	if !*update {
		t.Skip("needs -update")
	}
	commands := []string{write(pagedSample, commonColumns, 5000, "codec=ZSTD page.rows=350 dictionary.bytes=4000 group.bytes=90000")}
	for path, settings := range tinySamples {
		commands = append(commands, write(path, commonColumns, 40, "stretch=7 page.rows=25 "+settings))
	}
	scantest.Oracle(t, commands...)
	s := load(t, "testdata/plain.parquet")
	scantest.Oracle(t, s.everything().list("testdata/plain.parquet", "testdata/tiny.txt"))
	if groups := len(load(t, pagedSample).groups); groups < 2 {
		t.Errorf("%s has %d row groups", pagedSample, groups)
	}
}
