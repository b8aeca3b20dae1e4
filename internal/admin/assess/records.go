// Package assess sums up what Hive's hook has recorded in its observing mode.
//
// A record is one line of JSON in a file whose name ends in .jsonl:
//
//	{"version": 1, "time": "2027-01-02T03:04:05Z", "hive": "4.1.0", "query_id": "...", "text": "only if asked for",
//	 "dags": [{"cpu_ms": 1200, "vertices": 3, "obstacles": [{"vertex": "Map 1", "code": "HIVE_FUNCTION", "reason": "..."}]}]}
package assess

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"time"
)

const (
	// Extension ends the name of a file of records.
	Extension = ".jsonl"

	version = 1
	// maxLine is far above a query's text, which the hook cuts, and the obstacles of a thousand vertices.
	maxLine = 16 << 20
)

type record struct {
	Version int       `json:"version"`
	Time    time.Time `json:"time"`
	QueryID string    `json:"query_id"`
	Text    string    `json:"text"`
	DAGs    []dag     `json:"dags"`
}

type dag struct {
	CPU       int64   `json:"cpu_ms"`
	Vertices  int     `json:"vertices"`
	Obstacles []cause `json:"obstacles"`
}

type cause struct {
	Code   string `json:"code"`
	Reason string `json:"reason"`
}

func (d dag) isDamaged() bool { return d.CPU < 0 || d.Vertices < len(d.Obstacles) }

// Read adds a file's records. It counts a line that is none, such as one that a crash has cut off, and goes on.
func (r *Report) Read(file io.Reader) error {
	lines := bufio.NewScanner(file)
	lines.Buffer(nil, maxLine)
	for lines.Scan() {
		line := bytes.TrimSpace(bytes.TrimPrefix(lines.Bytes(), []byte("\ufeff")))
		if len(line) == 0 {
			continue
		}
		var query record
		err := json.Unmarshal(line, &query)
		switch {
		case query.Version > version:
			return fmt.Errorf("its records have version %d, which needs a later tezling", query.Version)
		case err != nil || query.Version < 1 || slices.ContainsFunc(query.DAGs, dag.isDamaged):
			r.DamagedLines++
		case len(query.DAGs) > 0:
			r.add(query)
		}
	}
	return lines.Err()
}
