package main

import (
	"fmt"

	"github.com/tezling/tezling/internal/base/memory"
	"github.com/tezling/tezling/internal/columnar"
	"github.com/tezling/tezling/internal/columnar/parquet"
	"github.com/tezling/tezling/internal/fs/vfs"
)

func openParquet(account *memory.Account, file vfs.Reader) (table, error) {
	f, err := parquet.Open(account, file)
	if err != nil {
		return table{}, err
	}
	t := table{rows: f.Rows()}
	for i, c := range f.Columns() {
		if c.Unsupported != "" {
			t.refused = append(t.refused, fmt.Sprintf("%s (%s)", c.Name, c.Unsupported))
			continue
		}
		t.fields = append(t.fields, columnar.Field{Name: c.Name, Position: i, Type: c.Type})
	}
	// The expected rows are the stored ones, and Hive's vectorized reader would change nested NULLs.
	t.Scanner, err = f.Scan(account, file, parquet.Request{ByPosition: true, Length: file.Size(), Fields: t.fields, AsStored: true})
	return t, err
}
