// Package lint holds the house rules that are tests.
package lint

import (
	"go/importer"
	"go/token"
	"go/types"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"
)

const module = "github.com/tezling/tezling/"

var base = []string{"internal/base/limits", "internal/base/writable", "internal/base/conf", "internal/base/codec", "internal/base/memory", "internal/base/table", "internal/wire/pb", "internal/wire/ipc", "internal/base/panics", "internal/base/javalang", "internal/base/procfs", "internal/fs/glob"}

// rooms says what each folder may import besides itself and the base. A package
// belongs to the longest folder that holds it.
var rooms = map[string][]string{
	"security":                 {},
	"child/ipo":                {},
	"yarn":                     {},
	"internal/wire/amwire":     {"child/ipo", "security"},
	"umbilical":                {"child/ipo", "security", "internal/wire/amwire"},
	"child":                    {"child/ipo", "umbilical", "yarn"},
	"hdfsio":                   {"child/ipo", "security", "internal/filebridge"},
	"internal/wire/ssl":        {"child/ipo"},
	"internal/wire/kerberos":   {},
	"internal/filebridge":      {"child/ipo", "security"},
	"internal/shuffle":         {"child/ipo", "security", "internal/wire/ssl"},
	"internal/twins/mapred":    {"child/ipo", "internal/shuffle"},
	"internal/twins/stock":     {"child/ipo", "hdfsio", "internal/shuffle", "internal/twins/mapred", "internal/filebridge"},
	"internal/container/jvm":   {"yarn", "internal/wire/amwire"},
	"examples":                 {"child/ipo", "tez"},
	"internal/submit/amtask":   {"umbilical", "internal/wire/amwire"},
	"internal/submit/local":    {"child", "child/ipo", "hdfsio", "umbilical", "internal/wire/amwire", "internal/submit/amtask", "internal/submit/plan", "internal/shuffle", "internal/twins/stock"},
	"internal/submit/stream":   {"child/ipo", "internal/twins/mapred", "internal/submit/plan", "internal/shuffle", "internal/twins/stock"},
	"internal/submit/plan":     {"child/ipo", "hdfsio"},
	"internal/client":          {"child/ipo", "yarn", "hdfsio", "security", "internal/container/jvm", "internal/wire/kerberos", "internal/submit/plan", "internal/wire/ssl", "internal/filebridge"},
	"internal/submit/progress": {"internal/submit/plan"},
}

// unbound folders wire the rooms together, or only serve tests.
var unbound = []string{"cmd", "tez", "scripts", "test", "internal/container/launch", "internal/testkit/minicluster", "internal/testkit/ipotest", "internal/testkit/fakeam", "internal/testkit/lint"}

func roomOf(path string) (room string) {
	folders := slices.Concat(base, unbound)
	for folder := range rooms {
		folders = append(folders, folder)
	}
	for _, folder := range folders {
		if strings.HasPrefix(path+"/", module+folder+"/") && len(folder) > len(room) {
			room = folder
		}
	}
	return room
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
		room := roomOf(row[0])
		if room == "" {
			t.Errorf("%s belongs to no room", row[0])
		}
		if slices.Contains(unbound, room) || strings.HasSuffix(row[0], "test") {
			continue
		}
		for _, imported := range row[1:] {
			other := roomOf(imported)
			if other != "" && other != room && !slices.Contains(base, other) && !slices.Contains(rooms[room], other) {
				t.Errorf("%s must not import %s", row[0], imported)
			}
		}
	}
}

func TestPublicAPINamesNoInternalType(t *testing.T) {
	exports := make(map[string]string)
	for _, row := range list(t, "-deps", "-export", "-f", "{{.ImportPath}} {{.Export}}") {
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
