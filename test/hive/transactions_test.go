//go:build hive

package hive

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/tezling/tezling/internal/testkit/hiverows"
)

// ledgerModel holds the value of each id in the table "model".
type ledgerModel map[int]int

func (m ledgerModel) rows() (rows []string) {
	for id, n := range m {
		rows = append(rows, fmt.Sprintf("%d\t%d\t%d", id, n, id%3))
	}
	return rows
}

// step returns a random statement, and applies it to the model unless it is made to fail.
func (m ledgerModel) step(random *rand.Rand, number int) (statement string, fails bool) {
	divisor, first := 2+random.IntN(6), 100*number
	newRows := fmt.Sprintf("SELECT id + %d id, %d n, (id + %[1]d) %% 3 p FROM c_text", first, number)
	switch kind := random.IntN(5); {
	case kind == 0 || number < 2:
		for id := range 60 {
			m[first+id] = number
		}
		return "INSERT INTO model " + newRows, false
	case kind == 1:
		maps.DeleteFunc(m, func(id, _ int) bool { return id%(divisor+3) == 1 })
		return fmt.Sprintf("DELETE FROM model WHERE id %% %d = 1", divisor+3), false
	case kind == 2:
		for id := range m {
			if id%divisor == 0 {
				m[id] += number
			}
		}
		return fmt.Sprintf("UPDATE model SET n = n + %d WHERE id %% %d = 0", number, divisor), false
	case kind == 3:
		for id := 0; id < 60*divisor; id += divisor {
			if _, matched := m[id]; matched && id%4 == 0 {
				delete(m, id)
			} else {
				m[id] = -number
			}
		}
		return fmt.Sprintf(`MERGE INTO model USING (SELECT id * %d id FROM c_text) x ON model.id = x.id WHEN MATCHED AND x.id %% 4 = 0 THEN DELETE
			WHEN MATCHED THEN UPDATE SET n = -%d WHEN NOT MATCHED THEN INSERT VALUES (x.id, -%[2]d, x.id %% 3)`, divisor, number), false
	}
	// The mapper has written the model's files by the time that the reducer meets the NULL.
	return fmt.Sprintf("FROM (%s) x INSERT INTO model SELECT * INSERT INTO never SELECT nullif(max(n), %d) GROUP BY p", newRows, number), true
}

func TestTransactionsFollowAModel(t *testing.T) {
	const steps = 20
	hive := start(t, withTransactions())
	addTextTable(t, hive, "c", 60)
	hive.run(t, "CREATE TABLE model (id int, n int) PARTITIONED BY (p int) STORED AS ORC TBLPROPERTIES ('transactional'='true')")
	hive.run(t, "CREATE TABLE never (n int NOT NULL ENFORCED) STORED AS ORC TBLPROPERTIES ('transactional'='true')")
	hive.use(t, settings{"hive.optimize.sort.dynamic.partition.threshold": "-1"})
	random, model := rand.New(rand.NewPCG(*querySeed, 20)), ledgerModel{}
	for number := range steps {
		statement, fails := model.step(random, number)
		inGo := random.IntN(3) > 0
		t.Logf("in Go %v: %s", inGo, statement)
		hive.run(t, fmt.Sprint("SET tezling.enabled=", inGo))
		answer, err := hive.Query(t.Context(), statement)
		if (err != nil) != fails {
			t.Fatalf("it gave the error %.2000v", err)
		}
		if inGo && !fails {
			must(t, ranWith(answer))
		}
		wantOnBoth(t, hive, "SELECT * FROM model", model.rows()...)
	}
}

func wantOnBoth(t *testing.T, hive *session, query string, rows ...string) {
	t.Helper()
	must(t, hiverows.DiffInAnyOrder(rows, hive.onJava(t, query).Rows))
	must(t, hiverows.DiffInAnyOrder(rows, hive.native(t, query).Rows))
}

// withNumbers starts a session whose table "numbers" has been written, changed and added to in Go.
func withNumbers(t *testing.T) *session {
	hive := start(t, withTransactions())
	hive.run(t, "SET hive.stats.column.autogather=false")
	hive.run(t, "CREATE TABLE numbers (n int) STORED AS ORC TBLPROPERTIES ('transactional'='true')")
	for _, statement := range []string{
		"INSERT INTO numbers VALUES (1), (2), (3), (4)", "DELETE FROM numbers WHERE n = 2",
		"UPDATE numbers SET n = 30 WHERE n = 3", "INSERT INTO numbers VALUES (5)",
	} {
		hive.native(t, statement)
	}
	return hive
}

const allNumbers = "SELECT * FROM numbers"

func TestAQuerySeesItsSnapshot(t *testing.T) {
	hive := withNumbers(t)
	hive.native(t, "!post UPDATE numbers SET n = -n WHERE n < 5")
	wantOnBoth(t, hive, allNumbers, "1", "4", "5", "30")
	hive.native(t, "INSERT INTO numbers VALUES (6)")
	wantOnBoth(t, hive, allNumbers, "1", "4", "5", "6", "30")
	hive.run(t, "!resume")
	wantOnBoth(t, hive, allNumbers, "-1", "-4", "5", "6", "30")

	hive.run(t, "!pre "+allNumbers)
	hive.native(t, "UPDATE numbers SET n = 0 WHERE n > 0")
	must(t, hiverows.DiffInAnyOrder([]string{"-1", "-4", "5", "6", "30"}, hive.native(t, "!resume").Rows))
	wantOnBoth(t, hive, allNumbers, "-1", "-4", "0", "0", "0")
}

func TestJavaCompactsOurDeltas(t *testing.T) {
	hive := withNumbers(t)
	const withIDs = "SELECT ROW__ID, n FROM numbers"
	for _, step := range []struct{ kind, directory, next string }{
		{"minor", "/delta_0000001_0000004_v", "DELETE FROM numbers WHERE n = 4"},
		{"major", "/base_0000005_v", "UPDATE numbers SET n = 10 WHERE n = 1"},
	} {
		before := hive.native(t, withIDs).Rows
		hive.run(t, "ALTER TABLE numbers COMPACT '"+step.kind+"'")
		hive.run(t, "!compact")
		for _, file := range hive.native(t, "SELECT INPUT__FILE__NAME FROM numbers").Rows {
			if !strings.Contains(file, step.directory) {
				t.Fatalf("a row lies in %s after the compactions %q\nsee %s", file, hive.run(t, "SHOW COMPACTIONS").Rows, hive.LogFile)
			}
		}
		wantOnBoth(t, hive, withIDs, before...)
		hive.native(t, step.next)
	}
	wantOnBoth(t, hive, allNumbers, "5", "10", "30")
}
