package main

import (
	"errors"
	"fmt"
	"io/fs"
	"log"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"google.golang.org/protobuf/encoding/prototext"

	"github.com/tezling/tezling/internal/columnar"
	"github.com/tezling/tezling/internal/hive/plan"
	"github.com/tezling/tezling/internal/sql/expr"
	"github.com/tezling/tezling/internal/testkit/hivecases"
	"github.com/tezling/tezling/internal/wire/pb/hivepb"
)

const (
	differencesFile = "java/hive/io/github/tezling/hive/differences.txt"
	// modeFile has what the hook states of a release. It is written last.
	modeFile = "mode"
)

// recordCopy records the scripts in a folder. If it has none, it gets those of the expressions, and some random cases.
func recordCopy(r *recorder, folder string, random int, seed uint64) error {
	var err error
	if len(scriptsIn(folder)) == 0 {
		err = copyScripts(folder, randomExpressions(random, seed))
	}
	if err == nil {
		err = recordFiles(r, scriptsIn(folder))
	}
	if err != nil {
		return err
	}
	mode, err := os.ReadFile(filepath.Join(r.dir, "trees."+modeFile))
	return errors.Join(err, os.WriteFile(filepath.Join(folder, modeFile), mode, 0o644))
}

func copyScripts(folder string, random []expression) error {
	var script hivecases.Script
	for _, e := range random {
		script = append(script, &hivecases.Case{SQL: e.text})
	}
	return errors.Join(os.CopyFS(folder, os.DirFS(casesFolder)), os.WriteFile(filepath.Join(folder, "random.txt"), []byte(script.String()), 0o644))
}

func scriptsIn(folder string) (files []string) {
	all, _ := filepath.Glob(filepath.Join(folder, "*.txt"))
	for _, file := range all {
		if filepath.Base(file) != hivecases.TableFile {
			files = append(files, file)
		}
	}
	return files
}

func isRecorded(folder string) bool {
	_, err := os.Stat(filepath.Join(folder, modeFile))
	return !errors.Is(err, fs.ErrNotExist)
}

// releaseCheck holds Go to a release's answers, but for the calls that the hook leaves to Java there.
type releaseCheck struct {
	table       hivecases.Table
	mode        expr.Mode
	differences hivecases.Differences

	same, listed, wrong int
}

func checkRelease(folder, release string) error {
	var c releaseCheck
	err := c.load(folder, release)
	for _, file := range scriptsIn(folder) {
		if err == nil {
			err = c.checkScript(file)
		}
	}
	log.Printf("On Hive %s, Go has the answers to %d trees. The hook refuses %d, and %d more differ", release, c.same, c.listed, c.wrong)
	if err == nil && (c.wrong > 0 || c.same == 0) {
		return fmt.Errorf("state the differences in the plan, or add them to %s", differencesFile)
	}
	return err
}

func (c *releaseCheck) load(folder, release string) (err error) {
	c.table, err = hivecases.ReadTable(folder)
	if err != nil {
		return err
	}
	c.differences, err = hivecases.ReadDifferences(differencesFile, release)
	if err != nil {
		return err
	}
	text, err := os.ReadFile(filepath.Join(folder, modeFile))
	var stated hivepb.Mode
	err = errors.Join(err, prototext.Unmarshal(text, &stated))
	c.mode = plan.Mode(&stated, "")
	c.mode.ClientZone = ""
	return err
}

func (c *releaseCheck) checkScript(file string) error {
	script, err := hivecases.ReadScript(file)
	for _, one := range script {
		for _, p := range one.Plans {
			err = errors.Join(err, c.checkTree(one, p.Tree, p.Row, false), c.checkTree(one, p.Tree, p.Vectorized, true))
		}
	}
	return err
}

// readsBinary finds the columns that Hive's vectorized reader can garble in this table, which has escapes. The hook refuses such a scan.
func readsBinary(node expr.Node) bool {
	return node.Function == "" && node.Constant == nil && node.Type.Kind == columnar.Binary || slices.ContainsFunc(node.Args, readsBinary)
}

func (c *releaseCheck) checkTree(one *hivecases.Case, tree, answers string, vectorized bool) error {
	node, err := c.table.ParseTree(tree)
	if err != nil || answers == "" || node.Function == "" {
		return err
	}
	if node.Type.Kind == columnar.Binary {
		// Hive 3 pads its Base64, so the hook leaves it such results.
		answers = strings.ReplaceAll(answers, "=", "")
	}
	if c.differences.Include(node, vectorized) || vectorized && readsBinary(node) {
		c.listed++
		return nil
	}
	c.mode.Vectorized = vectorized
	fault := c.table.CheckTree(node, answers, c.mode, one.IsFilter())
	if fault == nil {
		c.same++
		return nil
	}
	c.wrong++
	fmt.Printf("%s\t%s\t%s\t%v\n", one.SQL, tree, hivecases.DescribeCall(node, vectorized), fault)
	return nil
}
