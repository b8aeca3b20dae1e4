package main

import (
	"context"
	"errors"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"google.golang.org/protobuf/encoding/prototext"

	"github.com/tezling/tezling/internal/base/memory"
	"github.com/tezling/tezling/internal/columnar"
	"github.com/tezling/tezling/internal/hive/plan"
	"github.com/tezling/tezling/internal/sql/expr"
	"github.com/tezling/tezling/internal/testkit/hivecases"
	"github.com/tezling/tezling/internal/testkit/minicluster"
	"github.com/tezling/tezling/internal/wire/pb/hivepb"
)

// casesPerQuery weighs the seconds that a query costs against the halving after a failure.
const casesPerQuery = 64

type recorder struct {
	ctx        context.Context
	hive       *minicluster.Hive
	dir        string
	table      hivecases.Table
	vectorized bool
}

func (r *recorder) execute(statements ...string) error {
	for _, statement := range statements {
		_, err := r.hive.Query(r.ctx, statement)
		if err != nil {
			return err
		}
	}
	return nil
}

// load makes the table t, with the rows' numbers in a last column.
func (r *recorder) load() error {
	var names, columns []string
	for _, c := range r.table {
		names = append(names, c.Name)
		columns = append(columns, fmt.Sprintf("%s %v", c.Name, c.Type))
	}
	var text []byte
	for row := range r.table.Rows() {
		for _, c := range r.table {
			text = append(text, strings.ReplaceAll(hivecases.ToHive(c.Type, c.Fields[row]), "\n", `\n`)+"\x01"...)
		}
		text = fmt.Appendln(text, row)
	}
	file := filepath.Join(r.dir, "rows")
	return errors.Join(os.WriteFile(file, text, 0o644), r.execute(
		"DROP TABLE IF EXISTS t",
		"CREATE TABLE t ("+strings.Join(columns, ", ")+`, id int) ROW FORMAT DELIMITED FIELDS TERMINATED BY '\001' ESCAPED BY '\\'`,
		"LOAD DATA LOCAL INPATH '"+file+"' OVERWRITE INTO TABLE t",
		"SET cases.columns="+strings.Join(names, ",")+",id"))
}

func (r *recorder) record(cases []*hivecases.Case) error {
	var filters, projections []*hivecases.Case
	for _, c := range cases {
		c.Plans, c.Notes = nil, nil
		if c.IsFilter() {
			filters = append(filters, c)
		} else {
			projections = append(projections, c)
		}
	}
	err := r.load()
	for _, r.vectorized = range []bool{false, true} {
		err = errors.Join(err, r.execute(fmt.Sprint("SET hive.vectorized.execution.enabled=", r.vectorized)))
		// The optimizer never sees the filters of a query with several sinks.
		for _, pass := range []struct {
			optimized bool
			cases     []*hivecases.Case
		}{{true, projections}, {false, projections}, {false, filters}} {
			err = errors.Join(err, r.execute(fmt.Sprint("SET hive.cbo.enable=", pass.optimized)))
			for some := range slices.Chunk(pass.cases, casesPerQuery) {
				if err == nil {
					err = r.ask(some)
				}
			}
		}
	}
	return err
}

func (r *recorder) query(cases []*hivecases.Case) string {
	sink := func(i int) string {
		return fmt.Sprintf(" INSERT OVERWRITE LOCAL DIRECTORY '%s/%d' SELECT id", r.dir, i)
	}
	if cases[0].IsFilter() {
		query := "FROM t"
		for i, c := range cases {
			query += fmt.Sprintf("%s, %d, 'end' %s", sink(i), i, c.SQL)
		}
		return query
	}
	query := sink(0)
	for _, c := range cases {
		query += ", " + c.SQL
	}
	return query + ", 'end' FROM t"
}

var cause = regexp.MustCompile(`Hive does not vectorize it|\w+Exception`)

// ask records some cases. If Hive fails them, it halves them until it has found those at fault.
func (r *recorder) ask(cases []*hivecases.Case) error {
	answer, err := r.hive.Query(r.ctx, r.query(cases))
	switch {
	case answer.Error != "" && len(cases) > 1:
		return errors.Join(r.ask(cases[:len(cases)/2]), r.ask(cases[len(cases)/2:]))
	case answer.Error != "":
		log.Printf("%s: %.300s", cases[0].SQL, answer.Error)
		causes := append([]string{"an error"}, cause.FindAllString(answer.Error, -1)...)
		r.note(cases[0], "Hive fails: "+causes[len(causes)-1])
		return nil
	case err != nil:
		return err
	}
	trees, err := os.ReadFile(filepath.Join(r.dir, "trees"))
	if err != nil {
		return err
	}
	for line := range strings.Lines(string(trees)) {
		exports := strings.Split(line, "\t")
		if cases[0].IsFilter() {
			err = errors.Join(err, r.keepFilter(cases, exports))
		} else {
			err = errors.Join(err, r.keepProjections(cases, exports[2:]))
		}
	}
	return err
}

func (r *recorder) keepProjections(cases []*hivecases.Case, exports []string) error {
	rows, err := r.output(0)
	if err != nil {
		return err
	}
	if len(rows) != r.table.Rows() {
		return fmt.Errorf("the answer has %d rows, and the table %d", len(rows), r.table.Rows())
	}
	for i, c := range cases {
		node, _ := parseExport(exports[i])
		var fields []string
		for _, row := range rows {
			fields = append(fields, hivecases.FromHive(node.Type, row[1+i]))
		}
		err = errors.Join(err, r.keep(c, exports[i], hivecases.Join(fields)))
	}
	return err
}

func (r *recorder) keepFilter(cases []*hivecases.Case, exports []string) error {
	marker, err := parseExport(exports[2])
	if err != nil {
		return err
	}
	sink := int(marker.Constant.Int.Lo)
	rows, err := r.output(sink)
	if err != nil {
		return err
	}
	passed := slices.Repeat([]byte{'-'}, r.table.Rows())
	for _, row := range rows {
		id, _ := strconv.Atoi(row[0])
		passed[id] = '+'
	}
	return r.keep(cases[sink], exports[0], string(passed))
}

// output returns the rows of a sink. Their last column tells the end of a row from a line feed in a value.
func (r *recorder) output(sink int) (rows [][]string, err error) {
	files, _ := filepath.Glob(fmt.Sprintf("%s/%d/0*", r.dir, sink))
	for _, file := range files {
		text, err := os.ReadFile(file)
		if err != nil {
			return nil, err
		}
		for line := range strings.SplitSeq(string(text), "\x01end\n") {
			if line != "" {
				rows = append(rows, strings.Split(line, "\x01"))
			}
		}
	}
	return rows, nil
}

func parseExport(export string) (expr.Node, error) {
	var message hivepb.Expression
	err := prototext.Unmarshal([]byte(export), &message)
	if err != nil {
		return expr.Node{}, err
	}
	return plan.Node(&message)
}

func (r *recorder) keep(c *hivecases.Case, export, answers string) error {
	reason, refused := strings.CutPrefix(export, "!")
	if refused {
		r.note(c, reason)
		return nil
	}
	if export == "" {
		r.note(c, "Hive drops the filter")
		return nil
	}
	node, err := parseExport(export)
	if err != nil {
		return fmt.Errorf("%s: %w", c.SQL, err)
	}
	_, err = expr.Compile(node, expr.Mode{Vectorized: r.vectorized}, columnar.NewStore(memory.Unlimited()))
	if err != nil {
		r.note(c, "in the task, "+err.Error())
		return nil
	}
	tree := r.table.FormatTree(node)
	if !slices.ContainsFunc(c.Plans, func(p *hivecases.Plan) bool { return p.Tree == tree }) {
		c.Plans = append(c.Plans, &hivecases.Plan{Tree: tree})
	}
	for _, p := range c.Plans {
		if p.Tree == tree && r.vectorized {
			p.Vectorized = answers
		} else if p.Tree == tree {
			p.Row = answers
		}
	}
	return nil
}

func (r *recorder) note(c *hivecases.Case, reason string) {
	note := "by rows: " + reason
	if r.vectorized {
		note = "vectorized: " + reason
	}
	if !slices.Contains(c.Notes, note) {
		c.Notes = append(c.Notes, note)
	}
}
