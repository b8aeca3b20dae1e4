package digest

import (
	"cmp"
	"errors"
	"fmt"
	"strconv"
	"strings"
)

const (
	defaultMaxBuffer = 65536
	maxMessage       = 4096 // RFC 2831 allows no longer challenge or response
	blanks           = " \t\r\n"
)

// fields holds a message's name=value pairs. Of repeated names, the first counts.
type fields map[string]string

func parseFields(message []byte) (fields, error) {
	if len(message) > maxMessage {
		return nil, fmt.Errorf("a DIGEST-MD5 message has %d bytes; the limit is %d", len(message), maxMessage)
	}
	parsed, rest := fields{}, string(message)
	for {
		rest = strings.TrimLeft(rest, blanks+",")
		if rest == "" {
			return parsed, nil
		}
		name, value, ok := strings.Cut(rest, "=")
		if ok {
			value, rest, ok = cutValue(strings.TrimLeft(value, blanks))
		}
		if !ok {
			return nil, errors.New("a DIGEST-MD5 message is not a list of name=value pairs")
		}
		name = strings.ToLower(strings.Trim(name, blanks))
		parsed[name] = cmp.Or(parsed[name], value)
	}
}

func cutValue(s string) (value, rest string, ok bool) {
	if !strings.HasPrefix(s, `"`) {
		value, rest, _ = strings.Cut(s, ",")
		return strings.Trim(value, blanks), rest, true
	}
	var unquoted []byte
	for i := 1; i < len(s); i++ {
		if s[i] == '"' {
			return string(unquoted), s[i+1:], true
		}
		if s[i] == '\\' && i+1 < len(s) {
			i++
		}
		unquoted = append(unquoted, s[i])
	}
	return "", "", false
}

func quote(s string) string {
	return `"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(s) + `"`
}

func (f fields) list(name, otherwise string) []string {
	return strings.FieldsFunc(strings.ToLower(cmp.Or(f[name], otherwise)), func(r rune) bool {
		return strings.ContainsRune(blanks+",", r)
	})
}

// maxWrap returns the longest message that fits the peer's buffer once wrapped.
func (f fields) maxWrap() (int, error) {
	size, err := strconv.Atoi(cmp.Or(f["maxbuf"], strconv.Itoa(defaultMaxBuffer)))
	if err != nil || size <= overhead {
		return 0, fmt.Errorf("the peer's DIGEST-MD5 buffer size %q is unusable", f["maxbuf"])
	}
	return size - overhead, nil
}
