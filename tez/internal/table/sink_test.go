package table

import (
	"fmt"
	"path/filepath"
	"reflect"
	"testing"
	"time"
	"unsafe"

	"github.com/tezling/tezling/child/ipo"
	"github.com/tezling/tezling/internal/fs/vfs"
	"github.com/tezling/tezling/internal/mrio/formats"
)

// ownFiles is a directory in place of an output.
type ownFiles struct {
	t       *testing.T
	job     formats.Job
	dir     string
	names   []string
	records int64
}

func (o *ownFiles) Job() formats.Job     { return o.job }
func (o *ownFiles) CountRecords(n int64) { o.records += n }

func (o *ownFiles) CreateFile(dir, extension string) (vfs.Writer, error) {
	name := filepath.Join(o.dir, dir, fmt.Sprint(len(o.names), extension))
	o.names = append(o.names, name)
	fsys, path, err := files.Resolve(vfs.Client(o.job.Conf), name)
	must(o.t, err)
	return fsys.Create(o.t.Context(), path, false)
}

type reading struct {
	Sensor int
	At     time.Time
	Value  *float64
	Serial int64
}

func newSink(t *testing.T, spec Spec) (*Sink, *ownFiles) {
	out := &ownFiles{t: t, job: newJob(), dir: t.TempDir()}
	s, err := NewSink(new(ipo.Task), out, spec, reflect.TypeFor[reading]())
	must(t, err)
	return s, out
}

func TestManyPartitionsInLittleMemory(t *testing.T) {
	const rows, partitions = 600_000, 50
	for name, sensor := range map[string]func(int) int{
		"in turn": func(i int) int { return i % partitions }, "sorted": func(i int) int { return i * partitions / rows }, "one": func(int) int { return 0 },
	} {
		spec := Spec{Format: Parquet, PartitionBy: []string{"sensor"}}
		s, out := newSink(t, spec)
		var peak, sum int64
		for i := range rows {
			row := reading{sensor(i), time.Unix(int64(i), 0), new(float64(i)), int64(i)}
			must(t, s.Write(unsafe.Pointer(&row)))
			peak = max(peak, s.noted)
		}
		must(t, s.Close())
		for _, file := range out.names {
			got, err := read[reading](t, spec, file, 1<<30)
			must(t, err)
			for _, row := range got {
				if row.Sensor == sensor(int(row.Serial)) && *row.Value == float64(row.At.Unix()) {
					sum += row.Serial + 1
				}
			}
		}
		if sum != rows*(rows+1)/2 || out.records != rows || len(out.names) > 10*partitions || peak > 2*s.budget || out.job.Account.Held() != 0 {
			t.Errorf("%s: the sum is %d, of %d records in %d files, with a peak of %d bytes and %d left", name, sum, out.records, len(out.names), peak, out.job.Account.Held())
		}
	}
}

func TestNoAllocationForARecord(t *testing.T) {
	const rows = 50_000
	for _, format := range []Format{Parquet, ORC} {
		s, out := newSink(t, Spec{Format: format})
		row := &reading{At: time.Unix(1e9, 5), Value: new(1.5)}
		writing := testing.AllocsPerRun(1, func() {
			for range rows / 2 {
				row.Serial++
				must(t, s.Write(unsafe.Pointer(row)))
			}
		})
		must(t, s.Close())
		reading := testing.AllocsPerRun(1, func() {
			got, err := read[reading](t, Spec{Format: format}, out.names[0], 1<<30)
			if len(got) != rows {
				t.Errorf("got %d rows, %v", len(got), err)
			}
		})
		if max(2*writing, reading) > rows/50 {
			t.Errorf("%s takes %v allocations to write half of %d rows, and %v to read them", format, writing, rows, reading)
		}
	}
}
