// Package lint holds the house rules that are tests.
package lint

import (
	"go/importer"
	"go/token"
	"go/types"
	"io"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"
)

const module = "github.com/tezling/tezling/"

// layers lists the folders from the lowest up. A package belongs to the longest folder
// that holds it, and may import its own folder and those of lower layers.
var layers = [][]string{
	{"child/ipo"},
	{"internal/base"},
	{"yarn", "internal/wire/pb"},
	{"security"},
	{"internal/wire"},
	{"internal/fs", "umbilical"},
	{"internal/columnar"},
	{"internal/shuffle", "internal/mrio", "internal/sql", "child"},
	{"internal/hive"},
	{"internal/twins", "hdfsio"},
	{"internal/container", "catalog"},
	{"internal/site"},
	{"internal/submit"},
	{"internal/admin", "tez"},
	{"cmd", "examples"},
	{"internal/testkit"},
	{"scripts", "test"},
}

// forbidden lists imports that the layers alone would allow.
var forbidden = map[string][]string{
	"child":                {"internal/fs"},                                                             // it knows no concrete twin
	"internal/submit/plan": {"internal/fs/filesys", "internal/fs/dfs", "internal/fs/localfs", "hdfsio"}, // a plan is data
	"internal/sql":         {"internal/fs", "internal/wire", "child", "umbilical"},                      // it knows no Tez, HDFS or protobuf
	"examples":             {"internal"},
}

func within(path, folder string) bool { return strings.HasPrefix(path+"/", module+folder+"/") }

// placeOf returns a package's folder, which is empty if it has none, and its layer.
func placeOf(path string) (folder string, layer int) {
	for i, folders := range layers {
		for _, candidate := range folders {
			if within(path, candidate) && len(candidate) > len(folder) {
				folder, layer = candidate, i
			}
		}
	}
	return folder, layer
}

func mayImport(path, imported string) bool {
	for from, targets := range forbidden {
		if within(path, from) && slices.ContainsFunc(targets, func(target string) bool { return within(imported, target) }) {
			return false
		}
	}
	folder, layer := placeOf(path)
	other, otherLayer := placeOf(imported)
	return other == "" || other == folder || otherLayer < layer
}

// list prints a line for each package, and returns their fields.
func list(t *testing.T, args ...string) (rows [][]string) {
	output, err := exec.Command("go", append(append([]string{"list"}, args...), module+"...")...).Output()
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(output)) {
		rows = append(rows, strings.Fields(line))
	}
	return rows
}

func TestImportDirections(t *testing.T) {
	for _, row := range list(t, "-f", `{{.ImportPath}} {{join .Imports " "}}`) {
		if folder, _ := placeOf(row[0]); folder == "" {
			t.Errorf("%s belongs to no layer", row[0])
		}
		for _, imported := range row[1:] {
			if !mayImport(row[0], imported) {
				t.Errorf("%s must not import %s", row[0], imported)
			}
		}
	}
}

func TestArchitecturePageNamesEveryPackage(t *testing.T) {
	page, err := os.ReadFile("../../../docs/architecture.md")
	if err != nil {
		t.Fatal(err)
	}
	for _, row := range list(t) {
		// A package is named in its layer's row, which starts with the folder.
		parts := strings.Split(strings.TrimPrefix(strings.TrimPrefix(row[0], module), "internal/"), "/")
		wanted := "`" + parts[0] + "[`/]"
		if len(parts) > 1 && strings.HasPrefix(row[0], module+"internal/") {
			wanted += ".*`" + parts[1] + "`"
		}
		if !regexp.MustCompile(wanted).Match(page) {
			t.Errorf("docs/architecture.md does not name %s", row[0])
		}
	}
}

func TestPublicAPINamesNoInternalType(t *testing.T) {
	exports := make(map[string]string)
	for _, row := range list(t, "-pgo=off", "-deps", "-export", "-f", "{{.ImportPath}} {{.Export}}") {
		exports[row[0]] = row[len(row)-1]
	}
	packages := importer.ForCompiler(token.NewFileSet(), "gc", func(path string) (io.ReadCloser, error) {
		return os.Open(exports[path])
	})
	for _, row := range list(t, "-f", "{{.ImportPath}} {{.Name}} {{len .GoFiles}}") {
		if strings.Contains(row[0], "/internal/") || row[1] == "main" || row[2] == "0" {
			continue
		}
		public, err := packages.Import(row[0])
		if err != nil {
			t.Fatal(err)
		}
		for _, name := range public.Scope().Names() {
			for _, object := range visible(public.Scope().Lookup(name)) {
				if signature := types.TypeString(types.Unalias(object.Type()), nil); strings.Contains(signature, "/internal/") {
					t.Errorf("%s.%s: %s is %s", row[0], name, object.Name(), signature)
				}
			}
		}
	}
}

// visible returns what a user sees of a declaration: itself, and a type's
// exported fields and methods.
func visible(object types.Object) []types.Object {
	if !object.Exported() {
		return nil
	}
	objects := []types.Object{object}
	if _, ok := object.(*types.TypeName); ok {
		for _, t := range []types.Type{object.Type(), types.NewPointer(object.Type())} {
			for method := range types.NewMethodSet(t).Methods() {
				objects = append(objects, method.Obj())
			}
		}
		if fields, ok := object.Type().Underlying().(*types.Struct); ok {
			for field := range fields.Fields() {
				objects = append(objects, field)
			}
		} else if _, ok := object.Type().Underlying().(*types.Interface); !ok {
			objects = append(objects, types.NewVar(token.NoPos, object.Pkg(), object.Name(), object.Type().Underlying()))
		}
	}
	return slices.DeleteFunc(objects, func(o types.Object) bool { return !o.Exported() })
}
