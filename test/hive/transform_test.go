//go:build hive

package hive

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestTransformWithScripts(t *testing.T) {
	hive := withTables(t, inZone("UTC"))
	hive.run(t, "SET tezling.strict=true")
	hive.native(t, "SELECT count(*) FROM c")

	// The session has containers by now, which must get the file too.
	script := filepath.Join(t.TempDir(), "twice.py")
	must(t, os.WriteFile(script, []byte(`import sys
for line in sys.stdin:
    print(2 * int(line))
    print("reporter:counter:mine,lines,1", file=sys.stderr)
`), 0o644))
	hive.run(t, "ADD FILE "+script)
	answer := hive.native(t, "SELECT sum(n) FROM (SELECT TRANSFORM(id) USING 'python3 twice.py' AS (n int) FROM c) x")
	if lines := counter(answer, "mine", "lines"); answer.Rows[0] != "3540" || lines != 60 {
		t.Errorf("the sum is %v, of %d lines", answer.Rows, lines)
	}

	const many = "(SELECT repeat(s, 100) s FROM a) x"
	for command, want := range map[string]string{
		`sh -c 'echo no such luck >&2; exit 3'`: "no such luck",
		"no-such-program":                       "ADD FILE",
		"head -1":                               "exited before it had read all its input",
	} {
		answer, _ = hive.Query(t.Context(), `SELECT TRANSFORM(s) USING "`+command+`" FROM `+many)
		if !strings.Contains(answer.Error, want) {
			t.Errorf("%s: the error lacks %q: %.1000s", command, want, answer.Error)
		}
	}
	hive.run(t, "SET hive.exec.script.allow.partial.consumption=true")
	if rows := hive.native(t, "SELECT TRANSFORM(s) USING 'head -1' FROM "+many).Rows; len(rows) != 1 {
		t.Errorf("head gave %d rows", len(rows))
	}
}
