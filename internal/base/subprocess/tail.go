package subprocess

import "strings"

const tailBytes, tailLines = 4 << 10, 20

// Tail keeps the end of a command's stderr, for diagnostics.
type Tail struct{ bytes []byte }

// Add appends to it.
func (t *Tail) Add(b []byte) {
	t.bytes = append(t.bytes, b[max(len(b)-tailBytes, 0):]...)
	t.bytes = t.bytes[:copy(t.bytes, t.bytes[max(len(t.bytes)-tailBytes, 0):])]
}

// String returns the last lines, indented.
func (t *Tail) String() string {
	text := strings.TrimRight(strings.ToValidUTF8(string(t.bytes), "\uFFFD"), "\n")
	if text == "" {
		return ""
	}
	lines := strings.Split(text, "\n")
	return "    " + strings.Join(lines[max(len(lines)-tailLines, 0):], "\n    ")
}
