package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tezling/tezling/internal/container/jvm"
)

// jvmMark is a log that every task JVM is told to open as it starts, so that one
// shows even if tezling never ran in its container.
const jvmMark = "jvm.log"

// evidence says where some attempts ran.
type evidence struct {
	native, java int      // attempts
	jvms         int      // task containers that became a JVM
	reasons      []string // for the hand-overs
}

func (e evidence) sawJVM() bool { return e.java > 0 || e.jvms > 0 }

// containerLogs follows the log directories of the clusters under a directory.
// Methods can share a session and its containers, so it tells them apart by
// what each one adds.
type containerLogs struct {
	root string
	seen map[string]bool // ids of attempts, and of containers that are JVMs
}

func newContainerLogs(root string) *containerLogs {
	return &containerLogs{root: root, seen: make(map[string]bool)}
}

// news returns what has happened since the last call.
func (l *containerLogs) news() (e evidence, err error) {
	err = filepath.WalkDir(l.root, func(path string, entry fs.DirEntry, err error) error {
		switch {
		case errors.Is(err, fs.ErrNotExist): // the cluster is running
			return nil
		case err != nil || !entry.IsDir():
			return err
		case strings.Contains(entry.Name(), "-localDir-"):
			return fs.SkipDir
		case strings.HasPrefix(entry.Name(), "container_"):
			return l.read(path, &e)
		}
		return nil
	})
	return e, err
}

func (l *containerLogs) read(dir string, e *evidence) error {
	journal, err := os.ReadFile(filepath.Join(dir, jvm.JournalName))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	_, err = os.Stat(filepath.Join(dir, jvmMark))
	isJVM := err == nil
	for line := range bytes.Lines(journal[:bytes.LastIndexByte(journal, '\n')+1]) {
		var d jvm.Decision
		if err := json.Unmarshal(line, &d); err != nil {
			return fmt.Errorf("the journal in %s: %w", dir, err)
		}
		isJVM = isJVM || d.Runtime != jvm.Native
		switch {
		case !l.first(d.Container + d.Attempt + " journal"):
		case d.Runtime == jvm.Native:
			l.seen[d.Attempt] = true
			e.native++
		case !slices.Contains(e.reasons, d.Reason):
			e.reasons = append(e.reasons, d.Reason)
		}
	}
	if !isJVM {
		return nil
	}
	if l.first(filepath.Base(dir)) {
		e.jvms++
	}
	// A JVM keeps no journal, but it opens a log for each attempt.
	files, err := os.ReadDir(dir)
	for _, file := range files {
		if attempt, ok := strings.CutPrefix(file.Name(), "syslog_"); ok && strings.HasPrefix(attempt, "attempt_") && l.first(attempt) {
			e.java++
		}
	}
	return err
}

func (l *containerLogs) first(id string) bool {
	seen := l.seen[id]
	l.seen[id] = true
	return !seen
}
