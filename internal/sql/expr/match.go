package expr

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/tezling/tezling/internal/columnar"
)

// Twin.java has the same rules as this file.

func (s Signature) fits(call Node, mode Mode) bool {
	if s.Engines != BothEngines && mode.Vectorized != (s.Engines == VectorizedEngine) {
		return false
	}
	repeats := 0
	if len(s.More) > 0 {
		repeats = max(1, (len(call.Args)-len(s.Args)-len(s.Last))/len(s.More))
	}
	params := slices.Concat(s.Args, slices.Repeat(s.More, repeats), s.Last)
	if !s.Result.Has(call.Type.Kind) || !slices.EqualFunc(params, call.Args, func(p Param, arg Node) bool { return p.fits(arg, call) }) {
		return false
	}
	return (!mode.Vectorized || !s.Short.goesWrong(call)) && (s.accepts == nil || s.accepts(call.Args))
}

func (p Param) fits(arg, call Node) bool {
	constant := arg.isConstant()
	switch {
	case constant && arg.Constant.Null:
		return p.Null
	case !p.takesType(arg.Type, call):
		return false
	case !constant:
		return !p.Constant
	case p.Variable || p.Unsigned && arg.Constant.Int.Hi < 0 || strings.ContainsAny(arg.Constant.String, p.Without):
		return false
	case p.Like != "":
		return len(arg.Constant.String) <= maxPattern && compiledLike(p.Like).MatchString(arg.Constant.String)
	}
	return len(p.Among) == 0 || slices.Contains(p.Among, AsDouble(*arg.Constant, arg.Type))
}

func (p Param) takesType(t columnar.Type, call Node) bool {
	asResult := p.AsResult && t.Kind == call.Type.Kind && (!t.Kind.IsNested() || t == call.Type)
	return (asResult || p.Kinds.Has(t.Kind)) &&
		(p.Elements == 0 || t.Kind != columnar.Array || p.Elements.Has(t.Part(0).Kind)) &&
		(p.Same == Nowhere || t == p.Same.in(call)) &&
		(p.Into == Nowhere || convertsSimply(t, p.Into.in(call)))
}

// in returns the type at a place, or void if there is none.
func (p Place) in(call Node) columnar.Type {
	t := call.Type
	if p >= FirstArgument {
		t = call.Args[0].Type
	}
	if p == TheResult || p == FirstArgument {
		return t
	}
	if part := columnar.OneIf(p == ResultSecondPart); part < len(t.Parts()) {
		return t.Part(part)
	}
	return columnar.Type{}
}

func convertsSimply(from, to columnar.Type) bool {
	switch {
	case from == to:
		return true
	case to.Kind.IsInteger():
		return from.Kind.IsInteger() && from.Kind < to.Kind
	case to.Kind == columnar.Decimal:
		return exacts.Has(from.Kind)
	case to.Kind == columnar.Double:
		return numbers.Has(from.Kind)
	}
	return to.Kind == columnar.String && (texts | numbers).Has(from.Kind)
}

var likes sync.Map

func compiledLike(expression string) *regexp.Regexp {
	compiled, known := likes.Load(expression)
	if !known {
		compiled = regexp.MustCompile(`^(?:` + expression + `)$`)
		likes.Store(expression, compiled)
	}
	return compiled.(*regexp.Regexp)
}
