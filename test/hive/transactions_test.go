//go:build hive

package hive

import (
	"fmt"
	"maps"
	"math/rand/v2"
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
	newRows := fmt.Sprintf("SELECT id + %d id, %d n, (id + %[1]d) %% 3 p FROM c", first, number)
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
		return fmt.Sprintf(`MERGE INTO model USING (SELECT id * %d id FROM c) x ON model.id = x.id WHEN MATCHED AND x.id %% 4 = 0 THEN DELETE
			WHEN MATCHED THEN UPDATE SET n = -%d WHEN NOT MATCHED THEN INSERT VALUES (x.id, -%[2]d, x.id %% 3)`, divisor, number), false
	}
	// The mapper has written the model's files by the time that the reducer meets the NULL.
	return fmt.Sprintf("FROM (%s) x INSERT INTO model SELECT * INSERT INTO never SELECT nullif(max(n), %d) GROUP BY p", newRows, number), true
}

func TestTransactionsFollowAModel(t *testing.T) {
	const steps = 20
	hive := withTables(t, withTransactions())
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
		must(t, hiverows.DiffInAnyOrder(model.rows(), hive.onJava(t, "SELECT * FROM model").Rows))
		must(t, hiverows.DiffInAnyOrder(model.rows(), hive.native(t, "SELECT * FROM model").Rows))
	}
}
