package hivecases

import (
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/tezling/tezling/internal/columnar"
	"github.com/tezling/tezling/internal/sql/expr"
)

// Differences holds the calls that the hook leaves to Java on one release, by their function's class.
// It matches them as Differences.java does.
type Differences map[string][]*regexp.Regexp

// ReadDifferences reads the hook's list.
func ReadDifferences(file, release string) (Differences, error) {
	text, err := os.ReadFile(file)
	if err != nil {
		return nil, err
	}
	differences := make(Differences)
	for line := range strings.Lines(string(text)) {
		words := regexp.MustCompile(" +").Split(strings.TrimSuffix(line, "\n"), 3)
		if !slices.Contains(strings.Split(words[0], ","), release) {
			continue
		}
		pattern, err := regexp.Compile("(?s)" + words[2])
		if err != nil {
			return nil, err
		}
		for class := range strings.SplitSeq(words[1], ",") {
			differences[class] = append(differences[class], pattern)
		}
	}
	return differences, nil
}

// Include reports whether they have any call of a tree.
func (d Differences) Include(node expr.Node, vectorized bool) bool {
	isListed := func(pattern *regexp.Regexp) bool { return pattern.MatchString(DescribeCall(node, vectorized)) }
	return node.Function != "" && slices.ContainsFunc(slices.Concat(d["*"], d[simpleName(node.Function)]), isListed) ||
		slices.ContainsFunc(node.Args, func(arg expr.Node) bool { return d.Include(arg, vectorized) })
}

// DescribeCall returns the text in which the patterns are looked for.
func DescribeCall(call expr.Node, vectorized bool) string {
	var args []string
	for _, arg := range call.Args {
		switch {
		case arg.Constant == nil:
			args = append(args, arg.Type.String())
		case arg.Type.Kind == columnar.String:
			args = append(args, "string="+arg.Constant.String)
		default:
			args = append(args, arg.Type.String()+"=")
		}
	}
	engine := "rows "
	if vectorized {
		engine = "vectorized "
	}
	return engine + call.Type.String() + "(" + strings.Join(args, "; ") + ")" + describeScales(call)
}

func describeScales(call expr.Node) (words string) {
	decimals := slices.DeleteFunc(slices.Clone(call.Args), func(arg expr.Node) bool { return arg.Type.Kind != columnar.Decimal })
	if slices.ContainsFunc(decimals, func(arg expr.Node) bool { return arg.Type.Scale > decimals[0].Type.Scale }) {
		words += " finer"
	}
	if call.Type.Kind == columnar.Decimal && slices.ContainsFunc(decimals, func(arg expr.Node) bool { return arg.Type.Scale != call.Type.Scale }) {
		words += " rescaled"
	}
	return words
}
