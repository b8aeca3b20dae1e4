// Package findings is how commands report on a site.
package findings

import (
	"fmt"
	"strings"
	"unicode"
)

// Status is how a check came out.
type Status string

// After a warning, jobs run, but perhaps not as the operator means them to.
const (
	OK      Status = "ok"
	Warning Status = "warning"
	Failed  Status = "failed"
)

// Finding is the result of one check.
type Finding struct {
	Check   string `json:"check"`
	Status  Status `json:"status"`
	Message string `json:"message"`
	Fix     string `json:"fix,omitempty"`
}

// Pass returns the finding of a check that passed.
func Pass(check, message string) Finding { return Finding{check, OK, message, ""} }

// Warn returns a warning.
func Warn(check, message, fix string) Finding { return Finding{check, Warning, message, fix} }

// Fail returns the finding of a check that failed.
func Fail(check, message, fix string) Finding { return Finding{check, Failed, message, fix} }

// Format returns a line for each finding, and one for its fix.
func Format(findings []Finding) string {
	var out strings.Builder
	for _, f := range findings {
		fmt.Fprintf(&out, "%-8s %-12s %s\n", f.Status, f.Check, Printable(f.Message))
		if f.Fix != "" {
			fmt.Fprintf(&out, "%-21s fix: %s\n", "", Printable(f.Fix))
		}
	}
	return out.String()
}

// Printable keeps text on one line, and from driving the terminal. Hive names a
// DAG after its query, line ends included.
func Printable(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return ' '
		}
		return r
	}, text)
}
