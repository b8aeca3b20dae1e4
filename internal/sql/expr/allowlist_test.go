package expr_test

import (
	"flag"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/tezling/tezling/internal/columnar"
	"github.com/tezling/tezling/internal/sql/expr"
)

var update = flag.Bool("update", false, "write the hook's allow-list")

const (
	allowListFile = "../../../java/hive/io/github/tezling/hive/Twins.java"
	allowListHead = `// Code generated from the table in internal/sql/expr. DO NOT EDIT.

package io.github.tezling.hive;

import java.util.HashMap;
import java.util.Map;

/** The types and the calls that have twins in Go. */
final class Twins {
  /** A kind's place in this list is its bit in a set of kinds. */
  static final String[] KINDS = {%s};

  /** By the name of the Java class. */
  static final Map<String, Twin> FUNCTIONS = new HashMap<>();

  private Twins() {}

  private static Twin add(String javaClass, String name) {
    Twin twin = new Twin(name);
    FUNCTIONS.put(javaClass, twin);
    return twin;
  }

  private static Twin.Param kinds(int kinds) {
    return new Twin.Param(kinds);
  }

  static {
`
)

var places = []string{"", "RESULT", "RESULT_FIRST_PART", "RESULT_SECOND_PART", "FIRST_ARGUMENT", "ARGUMENT_FIRST_PART"}

func javaString(text string) string { return fmt.Sprintf("%+q", text) }

func javaParams(method string, params []expr.Param) string {
	var list []string
	for _, p := range params {
		text := fmt.Sprintf("kinds(%#x)", uint32(p.Kinds))
		if p.AsResult {
			text += ".asResult()"
		}
		if p.Null {
			text += ".orNull()"
		}
		if p.Constant {
			text += ".constant()"
		}
		if p.Variable {
			text += ".variable()"
		}
		if p.Unsigned {
			text += ".unsigned()"
		}
		for _, number := range p.Among {
			text += fmt.Sprintf(".among(%v)", number)
		}
		if p.Without != "" {
			text += fmt.Sprintf(".without(%+q)", p.Without)
		}
		if p.Like != "" {
			text += ".like(" + javaString(p.Like) + ")"
		}
		if p.Elements != 0 {
			text += fmt.Sprintf(".elements(%#x)", uint32(p.Elements))
		}
		if p.Same != expr.Nowhere {
			text += ".same(Twin.Place." + places[p.Same] + ")"
		}
		if p.Into != expr.Nowhere {
			text += ".into(Twin.Place." + places[p.Into] + ")"
		}
		list = append(list, text)
	}
	if list == nil {
		return ""
	}
	return "." + method + "(" + strings.Join(list, ", ") + ")"
}

func allowList() string {
	var kinds []string
	for _, kind := range columnar.Kinds() {
		kinds = append(kinds, fmt.Sprintf("%q", kind))
	}
	text := fmt.Sprintf(allowListHead, strings.Join(kinds, ", "))
	const perMethod = 50 // Java limits the size of a method
	for i := 0; i < len(expr.Functions()); i += perMethod {
		text += fmt.Sprintf("    addFrom%d();\n", i)
	}
	engines := map[expr.Engines]string{expr.RowEngine: ".onlyIfVectorized(false)", expr.VectorizedEngine: ".onlyIfVectorized(true)"}
	uses := map[expr.ShortUse]string{
		expr.Compares: "COMPARES", expr.Computes: "COMPUTES", expr.Multiplies: "MULTIPLIES",
		expr.Divides: "DIVIDES", expr.Rounds: "ROUNDS",
	}
	for i, f := range expr.Functions() {
		if i%perMethod == 0 {
			text += fmt.Sprintf("  }\n\n  private static void addFrom%d() {\n    Twin twin;\n", i)
		}
		text += fmt.Sprintf("\n    twin = add(%q, %q);\n", f.Class, f.Name)
		for _, s := range f.Signatures {
			params := javaParams("args", s.Args) + javaParams("more", s.More) + javaParams("last", s.Last)
			if s.Short != expr.NoShortUse {
				params += ".onShort(ShortDecimals." + uses[s.Short] + ")"
			}
			if len(s.Settings) > 0 {
				params += `.needs("` + strings.Join(s.Settings, `", "`) + `")`
			}
			text += fmt.Sprintf("    twin.returning(%#x)%s%s;\n", uint32(s.Result), params, engines[s.Engines])
		}
	}
	return text + "  }\n}\n"
}

func TestAllowList(t *testing.T) {
	want := allowList()
	if *update {
		err := os.WriteFile(allowListFile, []byte(want), 0o644)
		if err != nil {
			t.Fatal(err)
		}
	}
	got, err := os.ReadFile(allowListFile)
	if err != nil || string(got) != want {
		t.Fatalf("%s is stale (%v): run go generate ./internal/sql/expr", allowListFile, err)
	}
}
