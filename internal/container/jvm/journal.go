package jvm

import (
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
)

// JournalName is the file of decisions in a container's log directory. It is
// apart from the logs so that no log level or layout affects it.
const JournalName = "tezling.jsonl"

// The runtimes that a decision names.
const (
	Native = "native"
	Java   = "jvm"
)

// Decision is a line of the journal: where an attempt ran, and why. One with no
// attempt is about a container that was a JVM from its start.
type Decision struct {
	Format    int    `json:"tezling"`
	Container string `json:"container"`
	Attempt   string `json:"attempt,omitempty"`
	DAG       string `json:"dag,omitempty"`
	Vertex    string `json:"vertex,omitempty"`
	Runtime   string `json:"runtime"`
	Code      string `json:"code,omitempty"`
	Reason    string `json:"reason,omitempty"`
	// Listed is tezling.jvm.vertices, as the attempt saw it.
	Listed []string `json:"jvm_vertices,omitempty"`
}

// Record appends a decision to the journal in a log directory.
func Record(logDir string, d Decision) error {
	file, err := os.OpenFile(filepath.Join(logDir, JournalName), os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o666)
	if err != nil {
		return err
	}
	d.Format = 1
	return errors.Join(json.NewEncoder(file).Encode(d), file.Close())
}
