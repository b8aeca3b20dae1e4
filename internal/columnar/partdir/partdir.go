// Package partdir names the directories of a partitioned table as Hive does: key=value.
package partdir

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
)

// Default stands, unless a site names another, for a value that is NULL or empty.
const Default = "__HIVE_DEFAULT_PARTITION__"

// Name returns the name of a directory, for any key and value.
func Name(key, value string) string { return escape(key) + "=" + escape(value) }

func escape(text string) string {
	var name []byte
	for _, b := range []byte(text) {
		if b < ' ' || strings.IndexByte("\"#%'*/:=?\\\x7f{[]^", b) >= 0 {
			name = fmt.Appendf(name, "%%%02X", b)
		} else {
			name = append(name, b)
		}
	}
	return string(name)
}

// Parse undoes [Name], and gives an empty value for [Default].
func Parse(name string) (key, value string, ok bool) {
	key, value, ok = strings.Cut(name, "=")
	if value == Default {
		value = ""
	}
	return unescape(key), unescape(value), ok && key != ""
}

// unescape keeps a percent sign that starts no escape, as Hive does.
func unescape(text string) string {
	if !strings.Contains(text, "%") {
		return text
	}
	return regexp.MustCompile(`%[[:xdigit:]]{2}`).ReplaceAllStringFunc(text, func(escaped string) string {
		b, _ := strconv.ParseUint(escaped[1:], 16, 8)
		return string([]byte{byte(b)})
	})
}
