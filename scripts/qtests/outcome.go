package main

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

type verdict string

const (
	excluded    verdict = "excluded"
	noDAG       verdict = "no DAG"
	native      verdict = "native"
	partlyJava  verdict = "handed over"
	failsOnJava verdict = "fails on Java"
	wrong       verdict = "wrong"
)

// verdicts go from the mildest to the gravest.
var verdicts = []verdict{excluded, noDAG, native, partlyJava, failsOnJava, wrong}

const commonestReasons = 25

type outcome struct {
	Verdict verdict
	Detail  string
	// Of the statements that start a DAG, and that Java answers.
	Queries, Writes tally
	Open            []int    // the lines of those whose rows differ from Java's, and have no single right answer
	Reasons         []string // for hand-over, each once for a statement
}

// tally counts statements, and those of them that ran wholly in Go.
type tally struct{ All, Native int }

func (t tally) plus(other tally) tally { return tally{t.All + other.All, t.Native + other.Native} }

// worsen gives the file a verdict, unless it has one as grave.
func (o *outcome) worsen(v verdict, detail string) {
	if slices.Index(verdicts, v) > slices.Index(verdicts, o.Verdict) {
		o.Verdict, o.Detail = v, fmt.Sprintf("%.400s", strings.Join(strings.Fields(detail), " "))
	}
}

// remember returns the outcome that a file keeps, or else runs the test and keeps its outcome there.
func remember(file string, run func() (outcome, error)) (result outcome, err error) {
	kept, err := os.ReadFile(file)
	if err == nil && json.Unmarshal(kept, &result) == nil {
		return result, nil
	}
	result, err = run()
	if err != nil {
		return result, err
	}
	kept, err = json.Marshal(result)
	return result, errors.Join(err, os.MkdirAll(filepath.Dir(file), 0o755), os.WriteFile(file, kept, 0o644))
}

// summarize prints the totals, and returns an error if a file is wrong.
func summarize(w io.Writer, outcomes []outcome) error {
	var total outcome
	files, exclusions, reasons := map[verdict]int{}, map[string]int{}, map[string]int{}
	for _, o := range outcomes {
		files[o.Verdict]++
		total.Queries, total.Writes = total.Queries.plus(o.Queries), total.Writes.plus(o.Writes)
		total.Open = append(total.Open, o.Open...)
		for _, reason := range o.Reasons {
			reasons[reason]++
		}
		if o.Verdict == excluded {
			exclusions[o.Detail]++
		}
	}
	fmt.Fprintln(w, "\nFiles:")
	for _, v := range verdicts {
		fmt.Fprintf(w, "%6d %s\n", files[v], v)
	}
	fmt.Fprintf(w, "\n%d of %d queries and %d of %d writes ran wholly in Go.\n", total.Queries.Native, total.Queries.All, total.Writes.Native, total.Writes.All)
	fmt.Fprintf(w, "The rows of %d statements differ from Java's, and have no single right answer.\n", len(total.Open))
	rank(w, "Files are excluded because:", exclusions)
	rank(w, "Statements need Java because:", reasons)
	if files[wrong] > 0 {
		return fmt.Errorf("%d of the files are wrong", files[wrong])
	}
	return nil
}

func rank(w io.Writer, title string, counts map[string]int) {
	if len(counts) == 0 {
		return
	}
	commonestFirst := func(a, b string) int { return cmp.Or(cmp.Compare(counts[b], counts[a]), cmp.Compare(a, b)) }
	reasons := slices.SortedFunc(maps.Keys(counts), commonestFirst)
	fmt.Fprintf(w, "\n%s\n", title)
	for _, reason := range reasons[:min(len(reasons), commonestReasons)] {
		fmt.Fprintf(w, "%6d %s\n", counts[reason], reason)
	}
}
