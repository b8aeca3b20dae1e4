// Checkfiles reads every columnar file under a folder, and prints a verdict on each.
//
//	go run ./scripts/checkfiles DIR
//
// The rows of NAME.orc or NAME.parquet are compared with those in the folder "expected" beside it:
// lines of JSON in NAME.jsn.gz or NAME.pyarrow.jsonl.gz, or a table in NAME_expect.csv. A file that
// has none is read whole, and its rows are counted. Hive's changes of calendar and zone are off.
// The exit status is 1 if any file differs or fails.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/tezling/tezling/child/ipo"
	"github.com/tezling/tezling/internal/base/conf"
	"github.com/tezling/tezling/internal/base/memory"
	"github.com/tezling/tezling/internal/columnar"
	"github.com/tezling/tezling/internal/fs/localfs"
	"github.com/tezling/tezling/internal/fs/vfs"
)

// table is an open file of any format.
type table struct {
	columnar.Scanner
	fields  []columnar.Field
	refused []string // the columns that are left to Java, each with its type
	rows    int64    // as the file's metadata has it
}

// formats has, for each extension, what opens all the columns that Go can read.
var formats = map[string]func(*memory.Account, vfs.Reader) (table, error){
	".orc":     openORC,
	".parquet": openParquet,
}

func main() {
	if len(os.Args) != 2 {
		fmt.Fprintln(os.Stderr, "usage: checkfiles DIR")
		os.Exit(2)
	}
	if err := checkAll(os.Stdout, os.Args[1]); err != nil {
		fmt.Fprintln(os.Stderr, "checkfiles:", err)
		os.Exit(1)
	}
}

func checkAll(out io.Writer, dir string) error {
	var files, different int
	err := filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || formats[filepath.Ext(path)] == nil {
			return err
		}
		files++
		verdict, err := check(path)
		var unsupported *ipo.Unsupported
		if errors.As(err, &unsupported) {
			verdict = "left to Java: " + unsupported.Reason
		} else if err != nil {
			verdict = "DIFFERENT: " + err.Error()
			different++
		}
		_, err = fmt.Fprintf(out, "%s: %s\n", path, verdict)
		return err
	})
	switch {
	case err != nil:
		return err
	case files == 0:
		return fmt.Errorf("%s holds no file of a known format", dir)
	case different > 0:
		return fmt.Errorf("%d of %d files differ", different, files)
	}
	return nil
}

func openFile(account *memory.Account, path string) (vfs.Reader, error) {
	absolute, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	local, err := localfs.New(vfs.Caller{Config: conf.New(nil), Account: account})
	if err != nil {
		return nil, err
	}
	return local.Open(context.Background(), vfs.Path{Scheme: "file", Path: absolute}, 0, vfs.ToEnd)
}

func check(path string) (verdict string, err error) {
	account := memory.Unlimited()
	file, err := openFile(account, path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	t, err := formats[filepath.Ext(path)](account, file)
	if err != nil {
		return "", err
	}
	defer t.Close()
	want, err := openExpected(path)
	if err != nil {
		return "", err
	}
	rows, err := readAll(t, want)
	if err != nil {
		return "", err
	}
	if rows != t.rows {
		return "", fmt.Errorf("read %d rows of %d", rows, t.rows)
	}
	verdict = fmt.Sprintf("%d rows equal", rows)
	if want == nil {
		verdict = fmt.Sprintf("%d rows counted", rows)
	}
	if len(t.refused) > 0 {
		verdict += fmt.Sprintf(" in %d flat columns; left to Java by name: %s", len(t.fields), strings.Join(t.refused, ", "))
	}
	return verdict, nil
}

// readAll decodes every value, and compares it unless want is nil.
func readAll(t table, want *expected) (rows int64, err error) {
	vectors := make([]*columnar.Vector, len(t.fields))
	for {
		n, err := t.Next()
		if err != nil {
			return 0, err
		}
		if n == 0 {
			return rows, want.finish()
		}
		for i := range vectors {
			if vectors[i], err = t.Column(i, columnar.FirstRows(n)); err != nil {
				return 0, err
			}
		}
		for _, row := range columnar.FirstRows(n) {
			if err = want.compare(t.fields, vectors, row); err != nil {
				return 0, fmt.Errorf("row %d: %w", rows, err)
			}
			rows++
		}
	}
}
