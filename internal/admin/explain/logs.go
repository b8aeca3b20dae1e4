package explain

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/tezling/tezling/child/ipo"
	"github.com/tezling/tezling/internal/container/jvm"
)

const (
	// maxLogLine is far above any journal line. Longer lines are passed over.
	maxLogLine = 1 << 20
	// noBinary is the code that stands for the message of hook.sh.
	noBinary = ipo.ReasonBinary
)

var (
	containerID = regexp.MustCompile(`container_(e\d+_)?\d+_\d+_\d+_\d+`)
	attemptID   = regexp.MustCompile(`^attempt_(\d+_\d+_\d+)_(\d+)_\d+_\d+$`)
	hookMessage = regexp.MustCompile(`^tezling: (.+), so this container is a JVM$`)
)

// Logs gathers decisions from container logs. The zero value is ready for use,
// and a log that is read twice counts once.
type Logs struct {
	attempts   map[string]jvm.Decision
	containers map[string]jvm.Decision // those that were a JVM from the start
	unreadable int
}

// ReadPath reads a file, or every file under a directory.
func (l *Logs) ReadPath(root string) error {
	info, err := os.Stat(root)
	if err != nil {
		return err
	}
	if !info.IsDir() {
		return l.readFile(root)
	}
	// The final slash follows a link to the directory.
	return filepath.WalkDir(root+"/", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.Type().IsRegular() {
			return err
		}
		return l.readFile(name)
	})
}

func (l *Logs) readFile(name string) error {
	file, err := os.Open(name)
	if err != nil {
		return err
	}
	defer file.Close()
	container, err := filepath.Abs(name)
	if err != nil {
		return err
	}
	if ids := containerID.FindAllString(container, -1); ids != nil {
		container = ids[len(ids)-1]
	}
	return l.Read(file, container)
}

// Read reads one log file of a container, or the output of yarn logs, which
// names its containers itself.
func (l *Logs) Read(r io.Reader, container string) error {
	if l.attempts == nil {
		l.attempts, l.containers = make(map[string]jvm.Decision), make(map[string]jvm.Decision)
	}
	lines := bufio.NewReaderSize(transform.NewReader(r, unicode.BOMOverride(transform.Nop)), maxLogLine)
	for continued := false; ; {
		line, more, err := lines.ReadLine()
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		line = bytes.TrimSpace(line)
		switch {
		case continued:
		case bytes.HasPrefix(line, []byte(`{"tezling":`)):
			l.add(line)
		case bytes.HasPrefix(line, []byte("Container: container_")):
			container = string(containerID.Find(line))
		case bytes.HasPrefix(line, []byte("tezling: ")):
			if m := hookMessage.FindSubmatch(line); m != nil {
				l.containers[container] = jvm.Decision{Container: container, Runtime: jvm.Java, Code: noBinary, Reason: string(m[1])}
			}
		}
		continued = more
	}
}

func (l *Logs) add(line []byte) {
	var d jvm.Decision
	switch err := json.Unmarshal(line, &d); {
	case err != nil || d.Format != 1 || d.Runtime != jvm.Native && d.Runtime != jvm.Java:
		l.unreadable++
	case d.Attempt == "" && d.Runtime == jvm.Java:
		l.containers[d.Container] = d
	case attemptID.MatchString(d.Attempt):
		l.attempts[d.Attempt] = d
	default:
		l.unreadable++
	}
}
