package splits

import (
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"

	"github.com/tezling/tezling/child/ipo"
	"github.com/tezling/tezling/internal/base/writable"
)

const indexMagic = "META-SPL\x01"

// FromJobFiles reads a task's split from the job.splitmetainfo and job.split in
// a local directory. It also returns the split's size in the file.
func FromJobFiles(catalog *ipo.Catalog, dir string, task int) (s Split, size int, err error) {
	name := filepath.Join(dir, "job.splitmetainfo")
	index, err := os.ReadFile(name)
	if err != nil {
		return Split{}, 0, err
	}
	start, end, err := locate(index, task)
	if err != nil {
		return Split{}, 0, fmt.Errorf("reading %s: %w", name, err)
	}

	file, err := os.Open(filepath.Join(dir, "job.split"))
	if err != nil {
		return Split{}, 0, err
	}
	defer func() { _ = file.Close() }()
	b, err := io.ReadAll(io.NewSectionReader(file, start, end-start))
	if err != nil {
		return Split{}, 0, err
	}
	d := writable.NewDecoder(b)
	if s, err = decode(catalog, d.Text(), d); err != nil {
		return Split{}, 0, fmt.Errorf("reading %s: %w", file.Name(), err)
	}
	return s, len(b) - len(d.Rest()), nil
}

// locate returns a range of job.split that starts with the task's split.
func locate(index []byte, task int) (start, end int64, err error) {
	d := writable.NewDecoder(index)
	if string(d.Raw(len(indexMagic))) != indexMagic {
		return 0, 0, errors.New("it is not a split index of version 1")
	}
	count := d.Count(d.VInt())
	if task >= count {
		d.Fail(fmt.Errorf("its %d splits leave none for task %d", count, task))
	}
	end = math.MaxInt64
	for i := 0; i < min(count, task+2) && d.Err() == nil; i++ {
		skipHosts(d, d.VInt())
		offset, _ := d.VInt(), d.VInt()
		switch {
		case offset < 0:
			d.Fail(fmt.Errorf("split %d has the offset %d", i, offset))
		case i == task:
			start = offset
		case i > task && offset > start:
			end = offset
		}
	}
	return start, end, d.Err()
}
