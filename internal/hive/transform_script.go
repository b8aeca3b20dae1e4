package hive

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"syscall"

	"github.com/tezling/tezling/internal/base/javalang"
	"github.com/tezling/tezling/internal/base/subprocess"
)

// script is the command of a TRANSFORM, as Hive starts it and listens to its stderr.
type script struct {
	*task
	id, line string

	mu   sync.Mutex
	tail subprocess.Tail
}

func (s *script) startFilter(buffer []byte) (*subprocess.Filter, error) {
	argv := s.words(s.line)
	if len(argv) == 0 {
		return nil, s.failure("names no program")
	}
	argv[0] = s.find(argv[0])
	argv = append(s.words(s.settings.Get("hive.exec.script.wrapper", "")), argv...)
	argv[0] = s.find(argv[0])
	s.Log.Info("starting", "command", s.line)
	filter, err := subprocess.StartFilter(s.ctx, argv, s.environment(), s.WorkDir, buffer, s.stderrReader())
	switch {
	case errors.Is(err, syscall.E2BIG):
		return nil, s.failure("could not start: the settings are too large for an environment; set hive.script.operator.truncate.env=true")
	case errors.Is(err, os.ErrNotExist):
		return nil, s.failure("could not start: its program, or the interpreter in its first line, is not on " + s.Host + ". ADD FILE ships a script")
	case err != nil:
		return nil, s.failure(fmt.Sprint("could not start: ", err))
	}
	return filter, nil
}

func (*script) words(line string) (texts []string) {
	for _, word := range subprocess.SplitWords(line) {
		texts = append(texts, word.Text)
	}
	return texts
}

// find takes a shipped file before those on the PATH.
func (s *script) find(program string) string {
	if filepath.IsAbs(program) {
		return program
	}
	if found := subprocess.SearchPath(program, s.WorkDir, s.WorkDir+"/.:"+os.Getenv("PATH")); found != "" {
		return found
	}
	return subprocess.Resolve(s.WorkDir, program)
}

func (s *script) environment() []string {
	limit := -1
	if s.settings.Bool("hive.script.operator.truncate.env", false) {
		limit = 20 << 10
	}
	hidden := strings.Split(s.settings.Get("hive.script.operator.env.blacklist", ""), ",")
	env := subprocess.Inherit(os.Environ(), s.WorkDir)
	env.PutSettings(s.settings, limit, hidden...)

	kind := "r"
	if s.vertex.GetRoot().GetScan() != nil {
		kind = "m"
	}
	attempt := fmt.Sprintf("attempt_%d_%04d_%s_%06d_%d", s.Attempt.ClusterTime, s.Attempt.App, kind, s.Attempt.Task, s.Attempt.Attempt)
	for key, value := range map[string]string{
		"mapred.task.id": attempt, "mapreduce.task.attempt.id": attempt,
		"mapred.task.partition": fmt.Sprint(s.Attempt.Task), "mapreduce.task.partition": fmt.Sprint(s.Attempt.Task),
		"hive.alias": "null",
		s.settings.Get("hive.script.operator.id.env.var", "HIVE_SCRIPT_OPERATOR_ID"): s.id,
	} {
		env.Put(key, value, limit)
	}
	return env.Pairs()
}

// stderrReader returns what copies the command's stderr to the container's, but for the lines that report.
func (s *script) stderrReader() func(io.Reader) {
	room := s.settings.Int("hive.exec.script.maxerrsize", 100_000)
	reports := s.settings.Bool("stream.stderr.reporter.enabled", true)
	prefix := []byte(s.settings.Get("stream.stderr.reporter.prefix", "reporter:"))
	return func(stderr io.Reader) {
		lines := bufio.NewReaderSize(stderr, 64<<10)
		for copied := 0; ; {
			line, err := lines.ReadSlice('\n')
			s.Progress.Tick()
			if report, found := bytes.CutPrefix(line, prefix); found && reports {
				s.report(report)
			} else {
				s.keep(line, room < 0 || copied < room)
				copied += len(line)
			}
			if err != nil && !errors.Is(err, bufio.ErrBufferFull) {
				return
			}
		}
	}
}

func (s *script) keep(line []byte, inLog bool) {
	if inLog {
		_, _ = os.Stderr.Write(line) // a full log disk does not fail a Java task either
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.tail.Add(line)
}

// report takes counter:GROUP,NAME,AMOUNT. A status has no effect in Tez.
func (s *script) report(text []byte) {
	counter, found := bytes.CutPrefix(text, []byte("counter:"))
	fields := bytes.Split(bytes.TrimRight(javalang.Trim(counter), ","), []byte(","))
	if !found || len(fields) != 3 {
		return
	}
	if amount, ok := javalang.ParseLong(fields[2]); ok {
		s.Counters.Get(strings.ToValidUTF8(string(fields[0]), "\uFFFD"), strings.ToValidUTF8(string(fields[1]), "\uFFFD")).Add(amount)
	}
}

// failure takes the rest of a sentence about the command.
func (s *script) failure(what string) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if tail := s.tail.String(); tail != "" {
		what += "\nthe end of its stderr:\n" + tail
	}
	return fmt.Errorf("the command of TRANSFORM, `%s`, %s", s.line, what)
}
