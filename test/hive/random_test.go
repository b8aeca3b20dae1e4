package hive

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/tezling/tezling/internal/testkit/hiverows"
	"github.com/tezling/tezling/internal/testkit/minicluster"
)

var (
	queryCount = flag.Int("queries", 20, "how many random queries to compare")
	querySeed  = flag.Uint64("seed", 1, "what the random queries follow from")
	jvmZone    = flag.String("zone", "UTC", "the time zone of Hive's JVMs")
)

// In these forms, @ stands for any table of the query, and choices in braces for one of them.
var (
	values = []string{
		"@.{k|g|t|s|c|v|d|w|f|dt|ts|b}", "@.{t|s|b|v}", "@.k % 7", "@.t * @.k", "@.d {+|*} @.{d|t}", "coalesce(@.t, @.k)", "{upper|trim|length}(@.s)",
		"concat(@.v, @.s)", "{year|month}(@.{dt|ts})", "if(@.b, @.f, NULL)", "cast(@.{f|d} AS int)", "size(split(@.s, ' '))",
	}
	filters = []string{
		"@.{k|t|d|f} {<|>=|<>} {0|1|30}", "@.{k|s|dt|b} IS {|NOT} NULL", "@.{s|v} {|NOT} IN ('a', '', 'né')", "{|NOT} @.b", "@.s LIKE '{a%|%n%}'",
		"@.dt > DATE '1969-02-11'", "(@.t = 1 OR @.k > 200)", "@.{t|k} {<|<>} @.{t|k}",
	}
	aggregates = []string{
		"count(*)", "count({|DISTINCT} @.{k|s|d|dt})", "sum({|DISTINCT} @.{k|t|d|f})", "sum(@.w)", "avg(@.{k|d|f})",
		"{min|max}(@.{k|g|s|c|v|d|w|f|dt|ts|b})", "round({var_pop|stddev_samp}(@.{t|f}), 6)", "sort_array(collect_{set|list}(@.{t|s}))",
		"percentile(@.k, 0.5)",
	}
	// A function that counts rows needs a full order, for which IDS stands.
	windows = []string{
		"{rank|dense_rank|percent_rank|cume_dist}() OVER (PARTITION BY @.{t|b|v} ORDER BY @.{k|s|d|dt} {|DESC} {|NULLS FIRST})",
		"{row_number()|ntile(3)|lag(@.s)|lead(@.k, 2)|first_value(@.d)|last_value(@.dt)} OVER ({|PARTITION BY @.t} ORDER BY @.k {|DESC}, IDS)",
		"{sum|min|max|count|avg}(@.{k|d|f}) OVER (PARTITION BY @.{t|s} {|ORDER BY @.dt|ORDER BY @.k RANGE 20 PRECEDING})",
		"{sum|min|max|count}(@.{k|d}) OVER (PARTITION BY @.b ORDER BY IDS ROWS {2 PRECEDING|UNBOUNDED PRECEDING|BETWEEN 1 PRECEDING AND 3 FOLLOWING})",
	}
	joinKeys = []string{"x.k = @.{k|id}", "x.id = @.k", "x.d = @.d", "x.dt = @.dt AND x.t = @.t", "x.s = @.v AND x.b = @.b", "x.k <=> @.k", "x.f = @.f"}

	choices = regexp.MustCompile(`\{[^{}]*\}`)
	anyName = regexp.MustCompile(`@`)
)

// randomQuery can do without any of its items and filters.
type randomQuery struct {
	keys, items, filters []string
	from, grouping       string
	plan                 settings
}

func (q randomQuery) String() string {
	text := "SELECT " + strings.Join(slices.Concat(q.keys, q.items), ", ") + " FROM " + q.from
	if len(q.filters) > 0 {
		text += " WHERE " + strings.Join(q.filters, " AND ")
	}
	if len(q.keys) > 0 {
		text += " GROUP BY " + strings.Join(q.keys, ", ") + q.grouping
	}
	return text
}

type queryMaker struct {
	*rand.Rand
	tables []string
}

func (m *queryMaker) pick(from ...string) string { return from[m.IntN(len(from))] }

func (m *queryMaker) fill(form string, tables ...string) string {
	form = choices.ReplaceAllStringFunc(form, func(all string) string { return m.pick(strings.Split(all[1:len(all)-1], "|")...) })
	form = strings.ReplaceAll(form, "IDS", strings.Join(m.tables, ".id, ")+".id")
	return anyName.ReplaceAllStringFunc(form, func(string) string { return m.pick(tables...) })
}

func (m *queryMaker) some(count int, forms []string) (texts []string) {
	for range count {
		texts = append(texts, m.fill(m.pick(forms...), m.tables...))
	}
	slices.Sort(texts)
	return slices.Compact(texts)
}

func (m *queryMaker) query() randomQuery {
	m.tables = []string{"x"}
	q := randomQuery{from: m.pick("a", "b", "b_text", "c") + " x"}
	q.plan = []settings{byDefault, shuffled, {"hive.vectorized.execution.enabled": "false"}}[m.IntN(3)]
	for _, name := range []string{"y", "z"}[:m.IntN(3)] {
		kind := m.pick("", "", "LEFT", "RIGHT", "FULL", "LEFT SEMI")
		q.from += m.fill(fmt.Sprintf(" %s JOIN {b|c|c|c_text} @ ON %s{||| AND @.t > 0| AND x.t < @.t}", kind, m.pick(joinKeys...)), name)
		if kind != "LEFT SEMI" {
			m.tables = append(m.tables, name)
		}
	}
	q.filters = m.some(m.IntN(3), filters)
	switch m.IntN(3) {
	case 0:
		q.items = m.some(5, values)
	case 1:
		q.items = slices.Concat(m.some(2, values), m.some(2, windows))
	default:
		q.keys, q.items, q.grouping = m.some(m.IntN(3), values), m.some(4, aggregates), m.pick("", "", " WITH ROLLUP", " WITH CUBE")
	}
	return q
}

func (q randomQuery) askJava(t *testing.T, hive *session) minicluster.Answer {
	hive.use(t, q.plan)
	hive.run(t, "SET tezling.enabled=false")
	defer hive.run(t, "SET tezling.enabled=true")
	want, err := hive.Query(t.Context(), q.String())
	if err != nil && want.Error == "" {
		t.Fatal(err)
	}
	return want
}

// compare reports whether Go ran all of a query. It passes one that Java fails.
func (q randomQuery) compare(t *testing.T, hive *session, want minicluster.Answer) (native bool, err error) {
	if want.Error != "" {
		t.Logf("Java fails %v: %.200s", q, want.Error)
		return false, nil
	}
	hive.use(t, q.plan)
	got, err := hive.Query(t.Context(), q.String())
	if err != nil {
		return false, fmt.Errorf("%.1500s", got.Error)
	}
	return ranWith(got) == nil, hiverows.DiffInAnyOrder(want.Rows, got.Rows)
}

// shrink drops each item and filter that a mismatch does not need.
func (q randomQuery) shrink(t *testing.T, hive *session, fault error) (randomQuery, error) {
	for _, list := range []*[]string{&q.items, &q.filters} {
		for i := len(*list) - 1; i >= 0; i-- {
			whole := *list
			*list = slices.Delete(slices.Clone(whole), i, i+1)
			if _, err := q.compare(t, hive, q.askJava(t, hive)); err != nil {
				fault = err
			} else {
				*list = whole
			}
		}
	}
	return q, fault
}

// TestRandomQueries prints a mismatch in the form of the scripts in testdata.
func TestRandomQueries(t *testing.T) {
	hive := withTables(t, inZone(*jvmZone))
	maker := queryMaker{Rand: rand.New(rand.NewPCG(*querySeed, 0))}
	// Java answers all queries first, so that its containers stay warm.
	queries, answers := make([]randomQuery, *queryCount), make([]minicluster.Answer, *queryCount)
	for i := range queries {
		queries[i] = maker.query()
		answers[i] = queries[i].askJava(t, hive)
	}
	inGo := 0
	for i, q := range queries {
		native, err := q.compare(t, hive, answers[i])
		if native {
			inGo++
		}
		if err != nil {
			q, err = q.shrink(t, hive, err)
			t.Errorf("with %v:\n%v;\n%v", q.plan, q, err)
		}
	}
	t.Logf("Go ran all tasks of %d of the %d queries", inGo, *queryCount)
	if inGo < *queryCount/2 {
		t.Error("those are too few")
	}
}
