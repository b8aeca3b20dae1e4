package launch

import (
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"sync"
)

// containerLog is the file for what happens between attempts. Each attempt has
// one of its own, which Tez's UI links to.
const containerLog = "syslog"

// logFiles writes to one file of the container's log directory at a time. It
// buffers nothing, since the AM may stop the container at any moment.
type logFiles struct {
	dir  string
	mu   sync.Mutex
	file *os.File
}

func openLogs(dir string) (*logFiles, error) {
	l := &logFiles{dir: dir}
	var err error
	l.file, err = l.open(containerLog)
	return l, err
}

func (l *logFiles) open(name string) (*os.File, error) {
	return os.OpenFile(filepath.Join(l.dir, name), os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o666)
}

// switchTo continues in another file, or in the same if that cannot be opened.
func (l *logFiles) switchTo(name string) {
	next, err := l.open(name)
	if err != nil {
		_, _ = fmt.Fprintln(l, "the log goes on in this file:", err)
		return
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	_ = l.file.Close()
	l.file = next
}

func (l *logFiles) Write(p []byte) (int, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.file.Write(p)
}

func (l *logFiles) close() {
	l.mu.Lock()
	defer l.mu.Unlock()
	_ = l.file.Close()
}

// logger returns a logger for a value of tez.root.logger, such as "INFO,CLA".
func (l *logFiles) logger(rootLogger string) *slog.Logger {
	return slog.New(slog.NewTextHandler(l, &slog.HandlerOptions{Level: logLevel(rootLogger)}))
}

func logLevel(rootLogger string) slog.Level {
	name, _, _ := strings.Cut(rootLogger, ",")
	switch strings.ToUpper(strings.TrimSpace(name)) {
	case "", "INFO":
		return slog.LevelInfo
	case "WARN":
		return slog.LevelWarn
	case "ERROR":
		return slog.LevelError
	case "FATAL", "OFF":
		return slog.LevelError + 1
	default: // log4j takes a name that it does not know for DEBUG
		return slog.LevelDebug
	}
}
