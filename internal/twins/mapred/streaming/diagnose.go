package streaming

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"

	"github.com/tezling/tezling/internal/base/subprocess"
)

// failure is a fault of the command, as opposed to one of its task. It reads as
// the rest of a sentence about the command.
type failure string

func (f failure) Error() string { return string(f) }

func failuref(format string, args ...any) error { return failure(fmt.Sprintf(format, args...)) }

func exitFailure(state *os.ProcessState) error { return failure(subprocess.Ending(state)) }

func startFailure(err error) error {
	if errors.Is(err, syscall.E2BIG) {
		return failure("could not start: the job's settings are too large for an environment; set stream.jobconf.truncate.limit=20000")
	}
	return failuref("could not start: %v", err)
}

// explain makes a failure into the attempt's diagnostics. Other errors pass.
func (c *command) explain(err error, program string, r *reporter) error {
	if _, ok := errors.AsType[failure](err); !ok {
		return err
	}
	var details strings.Builder
	add := func(label, text string) {
		if text != "" {
			details.WriteString("\n" + label + text)
		}
	}
	add("likely cause: ", c.likelyCause(program))
	add("split: ", c.task.Split)
	if r != nil {
		add("last status: ", strings.ToValidUTF8(string(r.status), "\uFFFD"))
		add("the end of its stderr:\n", r.tail.String())
	}
	return fmt.Errorf("the %s `%s` %w%s", c.name, c.line, err, details.String())
}

// likelyCause looks for the usual mistakes. They are not refused beforehand,
// since a command that has one may work all the same.
func (c *command) likelyCause(program string) string {
	if syntax := shellSyntax(c.words); syntax != "" {
		return fmt.Sprintf(`%q is shell syntax, but Streaming starts no shell. Write -%s "bash -c '...'", or ship a script`, syntax, c.name)
	}
	if name := c.words[0].Text; program == "" && strings.Contains(name, "/") && !filepath.IsAbs(name) {
		return c.pathAdvice(name)
	}
	if program == "" {
		return fmt.Sprintf("the program %q is neither in the task's directory nor on the PATH of %s. Ship it with -files, or install it on every node",
			c.words[0].Text, c.task.Host)
	}
	if shebang, ok := strings.CutPrefix(firstLine(program), "#!"); ok {
		if strings.HasSuffix(shebang, "\r") {
			return crlfAdvice(c.words[0].Text)
		}
		if name := c.missingInterpreter(strings.Fields(shebang)); name != "" {
			return fmt.Sprintf("the interpreter %q, which the first line of %s names, is not on %s. Correct that line, or install it on every node",
				name, c.words[0].Text, c.task.Host)
		}
	} else if isShellScriptWithCRLF(program) {
		return crlfAdvice(c.words[0].Text)
	} else if advice := c.shebangAdvice(program); advice != "" {
		return advice
	}
	if len(c.words) > 1 {
		script := c.words[1].Text
		file := subprocess.Resolve(c.task.WorkDir, script)
		switch {
		case slices.Contains(shells, filepath.Base(program)) && isShellScriptWithCRLF(file):
			return crlfAdvice(script)
		case scriptName.MatchString(script) && !subprocess.IsFile(file):
			return fmt.Sprintf("the script %q is not in the task's directory. Ship it with -files, and name it without its local path", script)
		}
	}
	return ""
}

// pathAdvice is for a program that is named by its path on the client.
func (c *command) pathAdvice(path string) string {
	name := filepath.Base(path)
	if subprocess.IsFile(subprocess.Resolve(c.task.WorkDir, name)) {
		return fmt.Sprintf("a shipped file lies in the task's directory without its local path. Name the %s %q, not %q", c.name, name, path)
	}
	return fmt.Sprintf("the program %q is not in the task's directory. Ship it with --files %[1]s, and name the %s %q, without its local path", path, c.name, name)
}

// shebangAdvice is for a script that names no interpreter, and so is run by sh.
func (c *command) shebangAdvice(program string) string {
	interpreter := interpreters[filepath.Ext(program)]
	if interpreter == "" {
		return ""
	}
	if strings.HasPrefix(firstLine(program), "\uFEFF#!") {
		return fmt.Sprintf("%s has a byte order mark before its #!, so sh ran it. Save it without one", c.words[0].Text)
	}
	return fmt.Sprintf("%s does not start with #!, so sh ran it. Give it the first line #!/usr/bin/env %s, or name the %s \"%[2]s %[1]s\"",
		c.words[0].Text, interpreter, c.name)
}

var (
	interpreters = map[string]string{".py": "python3", ".pl": "perl", ".rb": "ruby", ".js": "node", ".R": "Rscript", ".php": "php"}
	shells       = []string{"sh", "bash", "dash", "ksh", "zsh"}
	scriptName   = regexp.MustCompile(`^[\pL\pN_./][\pL\pN_./-]*\.(py|sh|pl|rb|js|R|awk|php)$`)
	operator     = regexp.MustCompile(`^(\|\|?|&&|;)$|^(\d?>|<)`)
	inProgram    = regexp.MustCompile(`[|;&<>$]|^\w+=`)
)

// shellSyntax returns the first word that only a shell would understand.
func shellSyntax(words []subprocess.Word) string {
	for i, w := range words {
		if !w.Quoted && (operator.MatchString(w.Text) || i == 0 && inProgram.MatchString(w.Text)) {
			return w.Text
		}
	}
	return ""
}

func crlfAdvice(script string) string {
	return fmt.Sprintf("%s has Windows line ends (CRLF). Convert it with dos2unix, and submit the job again", script)
}

func isShellScriptWithCRLF(file string) bool {
	line := firstLine(file)
	return strings.HasSuffix(line, "\r") && !strings.Contains(line, "\x00")
}

// missingInterpreter takes the words of a #! line.
func (c *command) missingInterpreter(words []string) string {
	if len(words) == 0 {
		return ""
	}
	if !subprocess.IsFile(subprocess.Resolve(c.task.WorkDir, words[0])) {
		return words[0]
	}
	if filepath.Base(words[0]) != "env" {
		return ""
	}
	for _, name := range words[1:] {
		if strings.HasPrefix(name, "-") || strings.Contains(name, "=") {
			continue
		}
		if !subprocess.IsFile(subprocess.Resolve(c.task.WorkDir, name)) && subprocess.SearchPath(name, c.task.WorkDir, getenv(c.env, "PATH")) == "" {
			return name
		}
		break
	}
	return ""
}

func firstLine(name string) string {
	if !subprocess.IsFile(name) { // opening a FIFO would block
		return ""
	}
	file, err := os.Open(name)
	if err != nil {
		return ""
	}
	defer file.Close()
	head, _ := io.ReadAll(io.LimitReader(file, 512))
	line, _, _ := strings.Cut(string(head), "\n")
	return line
}
