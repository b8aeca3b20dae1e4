package text_test

import (
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tezling/tezling/internal/base/memory"
	"github.com/tezling/tezling/internal/base/writable"
	"github.com/tezling/tezling/internal/columnar"
	"github.com/tezling/tezling/internal/columnar/text"
	filelines "github.com/tezling/tezling/internal/mrio/lines"
)

var (
	integerSamples = []string{"0", "-128", "127", "32767", "2147483647", "-9223372036854775808", "12.5"}
	floatSamples   = []string{"0.1", "-1.5e10", "3.4028235E38", "4.9E-324", "9007199254740993", "123456.789012345", "1e22", "NaN", "-Infinity", "0x1.8p3"}
	decimalSamples = []string{"0", "-999.995", "0.005", "12.5e-1", "1e2", "999999999999999999", "1234567890123456789012345678.01234567895"}
	stringSamples  = []string{"", "ab  ", "日本語x", "a😀b", `\N`}
	dateSamples    = []string{"2020-02-29", "1999-12-31", "1582-10-10", "0001-1-1"}
	timeSamples    = []string{"2020-02-29 23:59:59", "1969-12-31 1:2:3.123456789", "1999-12-31T03:04:05.5"}
)

var randomColumns = []struct {
	typeName string
	samples  []string
}{
	{"boolean", []string{"true", "FALSE"}},
	{"tinyint", integerSamples},
	{"int", integerSamples},
	{"bigint", integerSamples},
	{"float", floatSamples},
	{"double", floatSamples},
	{"decimal(5,2)", decimalSamples},
	{"decimal(18,0)", decimalSamples},
	{"decimal(38,10)", decimalSamples},
	{"date", dateSamples},
	{"timestamp", timeSamples},
	{"char(3)", stringSamples},
	{"varchar(3)", stringSamples},
	{"string", stringSamples},
}

// mistyped inserts, drops or changes a few bytes.
func mistyped(random *rand.Rand, field string) string {
	const bytes = "00112345678999..--++  eE:dT\t\x00\x80\xe6"
	for range random.IntN(4) {
		at, pick := random.IntN(len(field)+1), random.IntN(len(bytes))
		field = field[:at] + bytes[pick:pick+random.IntN(2)] + field[min(at+random.IntN(2), len(field)):]
	}
	return field
}

// randomFile has a byte order mark, every line ending, lines that are empty, short, wide or long, and
// no ending after its last line.
func randomFile(rows int) string {
	random := rand.New(rand.NewPCG(1, 2))
	var file strings.Builder
	file.WriteString("\ufeff")
	for row := range rows {
		var fields []string
		for _, c := range randomColumns {
			fields = append(fields, mistyped(random, c.samples[random.IntN(len(c.samples))]))
		}
		switch {
		case row == rows/2:
			fields[len(fields)-1] = strings.Repeat("long", 100_000)
		case row%10 == 1:
			fields = fields[:random.IntN(len(fields))]
		case row%10 == 2:
			fields = append(fields, "more", "")
		}
		file.WriteString(strings.Join(fields, ","))
		file.WriteString([]string{"\n", "\r\n", "\r"}[random.IntN(3)])
	}
	return file.String() + "\n\n\r\n\rtrue,1"
}

func linesOf(file string) (all []string) {
	reader := filelines.NewReader(memory.Unlimited(), filelines.Options{MaxLength: math.MaxInt32}, 4096)
	defer reader.Close()
	reader.Reset(strings.NewReader(file), 0, int64(len(file)))
	for _, line, ok := reader.Next(); ok; _, line, ok = reader.Next() {
		all = append(all, string(writable.TextContent(line)))
	}
	return all
}

func TestRandomFileAsHiveReadsIt(t *testing.T) {
	dir, file := t.TempDir(), randomFile(20000)
	must(0, os.WriteFile(dir+"/file", []byte(file), 0o644))
	var fields []columnar.Field
	var columns []string
	for i, c := range randomColumns {
		fields = append(fields, fieldAt(i, c.typeName))
		columns = append(columns, fields[i].Name+" "+c.typeName)
	}
	query := startHive(t)
	query("CREATE TABLE t (%s) ROW FORMAT DELIMITED FIELDS TERMINATED BY ','", strings.Join(columns, ", "))
	query("LOAD DATA LOCAL INPATH '%s/file' INTO TABLE t", dir)
	all := linesOf(file)
	for _, byRows := range []bool{true, false} {
		query("SET hive.vectorized.execution.enabled=%v", !byRows)
		query("INSERT OVERWRITE LOCAL DIRECTORY '%s/out' SELECT * FROM t", dir)
		output := must(os.ReadFile(filepath.Join(dir, "out", "000000_0")))
		want := slices.Collect(strings.Lines(string(output)))
		if len(want) != len(all) {
			t.Fatalf("by rows %v: got %d rows, want %d", byRows, len(all), len(want))
		}
		got := scan(t, all, text.Format{Delimiter: ',', Null: `\N`, ByRows: byRows}, fields...)
		for row, line := range want {
			for i, value := range strings.Split(strings.TrimSuffix(line, "\n"), "\x01") {
				if got[i][row] != value {
					t.Errorf("by rows %v: the %v in %.300q is %.50q, want %.50q", byRows, fields[i].Type, all[row], got[i][row], value)
				}
			}
		}
	}
}
