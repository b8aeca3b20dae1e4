package conf

import (
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"time"
	"unicode"

	"github.com/tezling/tezling/internal/base/javalang"
)

// Get returns a setting with its spaces intact. Like Hadoop, it expands def too.
func (c *Conf) Get(key, def string) string {
	if value, ok := c.Lookup(key); ok {
		return value
	}
	return c.expand(key, def)
}

// Trimmed returns a setting without the white space around it.
func (c *Conf) Trimmed(key, def string) string {
	if value, ok := c.Lookup(key); ok {
		return javalang.Trim(value)
	}
	return def
}

// Bool accepts true and false in any letter case. Like Hadoop, it takes any
// other value to mean def.
func (c *Conf) Bool(key string, def bool) bool {
	value := c.Trimmed(key, "")
	return strings.EqualFold(value, "true") || def && !strings.EqualFold(value, "false")
}

// Int returns a decimal or 0x setting that fits in 32 bits.
func (c *Conf) Int(key string, def int) int {
	return parsed(c, key, def, "a whole number that fits in 32 bits", func(s string) (int, bool) {
		n, ok := parseDecimalOrHex(s)
		return int(n), ok && n == int64(int32(n))
	})
}

// Int64 returns a decimal or 0x setting.
func (c *Conf) Int64(key string, def int64) int64 {
	return parsed(c, key, def, "a whole number that fits in 64 bits", parseDecimalOrHex)
}

// Float returns a setting as Java's getDouble reads it.
func (c *Conf) Float(key string, def float64) float64 {
	return parsed(c, key, def, "a number such as 0.75", javalang.ParseFloat)
}

// Bytes returns a size that may end in k, m, g, t, p or e, in either case.
func (c *Conf) Bytes(key string, def int64) int64 {
	return parsed(c, key, def, "a size such as 4096, 64k or 2g", parseSize)
}

// Duration returns a time that may end in ns, us, ms, s, m, h or d. A bare
// number counts in unit, and as in Hadoop the result is a whole number of units.
func (c *Conf) Duration(key string, def, unit time.Duration) time.Duration {
	return parsed(c, key, def, "a time such as 30, 500ms or 2m", func(s string) (time.Duration, bool) {
		d, ok := parseDuration(s, unit)
		return d.Truncate(unit), ok
	})
}

// Millis returns a time that is a bare number of milliseconds. It lies between 0 and a year, since
// "never" is often written as the largest long.
func (c *Conf) Millis(key string, def int64) time.Duration {
	const year = 365 * 24 * 3600 * 1000
	return time.Duration(min(max(c.Int64(key, def), 0), year)) * time.Millisecond
}

// IntMillis is [Conf.Millis] for a setting that Java reads as an int.
func (c *Conf) IntMillis(key string, def int) time.Duration {
	return time.Duration(max(c.Int(key, def), 0)) * time.Millisecond
}

// Strings splits a setting at commas and line ends, and trims the items. Empty
// items stay, except at the end.
func (c *Conf) Strings(key string, def ...string) []string {
	value, ok := c.Lookup(key)
	if !ok {
		return def
	}
	items := listSeparator().Split(javalang.Trim(value), -1)
	for len(items) > 0 && items[len(items)-1] == "" {
		items = items[:len(items)-1]
	}
	return items
}

var listSeparator = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`[\s\v]*[,\n][\s\v]*`)
})

func parsed[T any](c *Conf, key string, def T, want string, parse func(string) (T, bool)) T {
	text, ok := c.Lookup(key)
	if !ok {
		return def
	}
	value, ok := parse(javalang.Trim(text))
	if !ok {
		c.fail(fmt.Errorf("setting %s is %q, but must be %s", key, text, want))
		return def
	}
	return value
}

func parseInteger(s string, base int) (int64, bool) {
	n, err := strconv.ParseInt(strings.Map(asciiDigit, s), base, 64)
	return n, err == nil
}

// asciiDigit exists because Java reads whole numbers in the digits of any script.
func asciiDigit(r rune) rune {
	if r > unicode.MaxASCII {
		for _, digits := range unicode.Digit.R16 {
			if rune(digits.Lo) <= r && r <= rune(digits.Hi) {
				return '0' + (r-rune(digits.Lo))%10
			}
		}
	}
	return r
}

func parseDecimalOrHex(s string) (int64, bool) {
	unsigned := strings.TrimPrefix(s, "-")
	if strings.HasPrefix(unsigned, "0x") || strings.HasPrefix(unsigned, "0X") {
		sign := s[:len(s)-len(unsigned)]
		return parseInteger(sign+unsigned[2:], 16)
	}
	return parseInteger(s, 10)
}

func parseSize(s string) (int64, bool) {
	shift := 0
	if last := len(s) - 1; last > 0 {
		if i := strings.IndexByte("kKmMgGtTpPeE", s[last]); i >= 0 {
			s, shift = s[:last], 10*(i/2+1)
		}
	}
	n, ok := parseInteger(s, 10)
	return n << shift, ok && n<<shift>>shift == n
}

// timeUnits lists "s" after the suffixes that end in it.
var timeUnits = []struct {
	suffix string
	length time.Duration
}{
	{"ns", time.Nanosecond}, {"us", time.Microsecond}, {"ms", time.Millisecond},
	{"s", time.Second}, {"m", time.Minute}, {"h", time.Hour}, {"d", 24 * time.Hour},
}

// parseDuration saturates, since "forever" is often written as the largest long.
func parseDuration(s string, unit time.Duration) (time.Duration, bool) {
	s = strings.ToLower(s)
	for _, u := range timeUnits {
		if number, ok := strings.CutSuffix(s, u.suffix); ok {
			s, unit = number, u.length
			break
		}
	}
	n, ok := parseInteger(s, 10)
	limit := int64(math.MaxInt64 / unit)
	return time.Duration(min(max(n, -limit), limit)) * unit, ok
}
