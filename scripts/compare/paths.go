package main

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tezling/tezling/internal/testkit/sqlscript"
)

// Commands of Hive's shells, or that act on files outside a side's copies.
var shellCommands = []string{"dfs", "source", "!"}

// takesPath reports whether a statement that has these words so far goes on with a path that Hive may
// write to. It only copies from a local INPATH, and a local DIRECTORY is there for the user to read.
func takesPath(words []string) bool {
	last := len(words) - 1
	switch words[last] {
	case "location", "managedlocation":
		return slices.Contains([]string{"create", "alter", "import"}, words[0])
	case "inpath", "directory":
		return last > 0 && words[last-1] != "local"
	case "to":
		return words[0] == "export"
	case "from":
		return words[0] == "import"
	}
	return false
}

// replacePaths returns a statement with other paths for its tables, partitions and directories.
func replacePaths(text string, replace func(string) (string, error)) (string, error) {
	command := sqlscript.FirstWord(text)
	if slices.Contains(shellCommands, command) {
		return "", fmt.Errorf("the demo runs no %s command; name your files in LOCATION 'file:///...' or LOAD DATA LOCAL INPATH", command)
	}
	if sqlscript.IsPlainCommand(text) {
		return text, nil
	}
	var out strings.Builder
	var words []string
	for text != "" {
		t := sqlscript.FirstToken(text)
		text = text[len(t):]
		if strings.TrimSpace(t) == "" {
			out.WriteString(t)
			continue
		}
		isPath := len(words) > 0 && strings.ContainsAny(t[:1], `'"$`) && takesPath(words)
		words = append(words, strings.ToLower(t))
		if !isPath {
			out.WriteString(t)
			continue
		}
		if t == "$" || strings.Contains(t, "${") || strings.ContainsAny(t[1:len(t)-1], `\*'`) {
			return "", errors.New("write each path out, with no variable, wildcard or escape, so that each side can have its own copy")
		}
		other, err := replace(t[1 : len(t)-1])
		if err != nil {
			return "", err
		}
		out.WriteString("'" + other + "'")
	}
	return out.String(), nil
}
