package lint

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"path/filepath"
	"strings"
	"testing"
)

// hidesAction reports whether the statement before a condition does more than
// provide for it. Declarations do not, nor does an assignment to the err or ok
// that is then tested.
func hidesAction(init ast.Stmt, condition ast.Expr) bool {
	assignment, ok := init.(*ast.AssignStmt)
	if !ok {
		return init != nil
	}
	if assignment.Tok != token.ASSIGN {
		return assignment.Tok != token.DEFINE
	}
	last, ok := assignment.Lhs[len(assignment.Lhs)-1].(*ast.Ident)
	if !ok || condition == nil || last.Name != "err" && last.Name != "ok" {
		return true
	}
	for node := range ast.Preorder(condition) {
		if name, ok := node.(*ast.Ident); ok && name.Name == last.Name {
			return false
		}
	}
	return true
}

func TestNoActionHidesBeforeACondition(t *testing.T) {
	positions := token.NewFileSet()
	err := filepath.WalkDir("../../..", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Name() == ".cache" && entry.IsDir() {
			return fs.SkipDir
		}
		if err != nil || !strings.HasSuffix(name, ".go") || strings.HasSuffix(name, ".pb.go") {
			return err
		}
		file, err := parser.ParseFile(positions, name, nil, parser.SkipObjectResolution)
		if err != nil {
			return err
		}
		for node := range ast.Preorder(file) {
			var hides bool
			switch s := node.(type) {
			case *ast.IfStmt:
				hides = hidesAction(s.Init, s.Cond)
			case *ast.SwitchStmt:
				hides = hidesAction(s.Init, s.Tag)
			}
			if hides {
				t.Errorf("%s: give the action a line of its own", positions.Position(node.Pos()))
			}
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
}
