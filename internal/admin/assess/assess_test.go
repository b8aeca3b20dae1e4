package assess

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
)

const (
	udf     = `{"vertex":"Map 1","code":"HIVE_FUNCTION","reason":"the function <script>\u001b[2J名 has no twin"}`
	avro    = `{"vertex":"Map 2","code":"INPUT_FORMAT","reason":"Avro"}`
	records = `{"version":1,"time":"2027-01-03T00:00:00.5Z","query_id":"a","dags":[{"cpu_ms":6000,"vertices":2,"obstacles":[]}]}
{"version":1,"time":"2027-01-02T00:00:00Z","query_id":"b","text":"SELECT '</pre>'","dags":[{"cpu_ms":2000,"vertices":3,"obstacles":[` + udf + `,` + udf + `]},` +
		`{"cpu_ms":500,"vertices":2,"obstacles":[` + udf + `,` + avro + `]},{"cpu_ms":1000,"vertices":1,"obstacles":[]}]}
{"version":1,"time":"2027-01-04T00:00:00Z","query_id":"c","dags":[{"cpu_ms":500,"vertices":1,"obstacles":[` + avro + `]}]}
{"version":1,"time":"2027-01-05T00:00:00Z","query_id":"no DAG ran","dags":[]}
`
)

func report(t *testing.T, text string) *Report {
	t.Helper()
	r := new(Report)
	if err := r.Read(strings.NewReader(text)); err != nil {
		t.Fatal(err)
	}
	r.Rank()
	return r
}

var exported = cmpopts.IgnoreUnexported(Report{}, Obstacle{})

func TestSharesAndRanks(t *testing.T) {
	got := report(t, records)
	want := &Report{
		From: got.From, To: got.To, Queries: Share{3, 1}, CPU: Share{10_000, 7000}, Vertices: Share{9, 4},
		Obstacles: []*Obstacle{
			{Code: "HIVE_FUNCTION", Reason: "the function <script>\x1b[2J名 has no twin", Queries: 1, CPU: 2500, AloneCPU: 2000, ExampleID: "b", ExampleText: "SELECT '</pre>'"},
			{Code: "INPUT_FORMAT", Reason: "Avro", Queries: 2, CPU: 1000, AloneCPU: 500, ExampleID: "c"},
		},
	}
	if diff := cmp.Diff(want, got, exported); diff != "" {
		t.Error(diff)
	}
	for _, part := range []string{"from 2027-01-02 00:00 to 2027-01-04 00:00", "7.0 s of 10.0 s  70%", "2.5 s  25%    2.0 s  1"} {
		if !strings.Contains(got.String(), part) {
			t.Errorf("the table lacks %q:\n%s", part, got)
		}
	}
}

func TestNamesStayText(t *testing.T) {
	r := report(t, records)
	page := r.Page()
	if strings.Contains(page, "<script") || strings.Contains(page, "'</pre>") || strings.Contains(page, "%!") || strings.Contains(r.String(), "\x1b") {
		t.Errorf("a name is not text:\n%s%s", r, page)
	}
	for _, part := range []string{"&lt;script&gt;", "名", `<rect width="70.00%"`, `<rect width="25.00%"`} {
		if !strings.Contains(page, part) {
			t.Errorf("the page lacks %s:\n%s", part, page)
		}
	}
}

func TestFileAsItWasCopied(t *testing.T) {
	got := report(t, "\ufeff"+strings.ReplaceAll(records, "\n", "\r\n\r\n")+`{"version":1,"time":"2027-`)
	want := report(t, records)
	want.DamagedLines = 1
	if diff := cmp.Diff(want, got, exported); diff != "" {
		t.Error(diff)
	}
}

func TestLaterVersionIsRefused(t *testing.T) {
	err := new(Report).Read(strings.NewReader(`{"version":2,"dags":7}`))
	if err == nil || !strings.Contains(err.Error(), "later tezling") {
		t.Errorf("got %v", err)
	}
}

func FuzzRead(f *testing.F) {
	f.Add(records)
	f.Fuzz(func(t *testing.T, text string) {
		var r Report
		_ = r.Read(strings.NewReader(text))
		r.Rank()
		if _, err := json.Marshal(r.Obstacles); err != nil || r.Queries.Native > r.Queries.All || strings.Contains(r.Page(), "<script") {
			t.Errorf("%v:\n%s", err, r.Page())
		}
	})
}
