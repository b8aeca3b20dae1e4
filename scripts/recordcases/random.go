package main

import (
	"fmt"
	"log"
	"math/rand/v2"
	"os"
	"slices"

	"github.com/tezling/tezling/internal/testkit/hivecases"
)

const (
	maxDepth    = 3
	casesFolder = "internal/sql/expr/testdata"
)

// compareRandom has Hive and Go evaluate random expressions on a folder's table. It prints each mismatch
// as a script, shrunk to the smallest call within it that is still one.
func compareRandom(r *recorder, folder string, count int, seed uint64) (err error) {
	r.table, err = hivecases.ReadTable(folder)
	if err != nil {
		return err
	}
	all := randomExpressions(count, seed)
	cases, err := r.recordAll(all)
	if err != nil {
		return err
	}
	var wrong []mismatch
	compared := 0
	for i, c := range cases {
		compared += min(len(c.Plans), 1)
		if fault := r.table.Check(c); fault != nil {
			wrong = append(wrong, mismatch{all[i], c, fault})
		}
	}
	log.Printf("Of %d expressions, %d ran in Go in at least one engine, and %d of those differ from Hive", count, compared, len(wrong))
	err = r.shrink(wrong)
	for _, m := range wrong {
		fmt.Fprintf(os.Stdout, "# %v\n%v", m.fault, hivecases.Script{m.recorded})
	}
	if err == nil && len(wrong) > 0 {
		return fmt.Errorf("the seed %d gives mismatches", seed)
	}
	return err
}

func randomExpressions(count int, seed uint64) []expression {
	g := generator{rand.New(rand.NewPCG(seed, 0))}
	all := make([]expression, count)
	for i := range all {
		all[i] = g.expression("any", maxDepth)
	}
	return all
}

type mismatch struct {
	expression
	recorded *hivecases.Case
	fault    error
}

func (r *recorder) recordAll(all []expression) ([]*hivecases.Case, error) {
	cases := make([]*hivecases.Case, len(all))
	for i, e := range all {
		cases[i] = &hivecases.Case{SQL: e.text}
	}
	return cases, r.record(cases)
}

// shrink replaces each mismatch by one of its arguments for as long as that is a mismatch too.
func (r *recorder) shrink(wrong []mismatch) error {
	for range maxDepth - 1 {
		var inner []expression
		for _, m := range wrong {
			inner = append(inner, m.inner...)
		}
		cases, err := r.recordAll(inner)
		if err != nil {
			return err
		}
		for i, m := range slices.Clone(wrong) {
			wrong[i].inner = nil
			for j, e := range m.inner {
				if fault := r.table.Check(cases[j]); fault != nil {
					wrong[i] = mismatch{e, cases[j], fault}
				}
			}
			cases = cases[len(m.inner):]
		}
	}
	return nil
}
