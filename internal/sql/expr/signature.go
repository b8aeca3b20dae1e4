package expr

import (
	"slices"
	"strings"

	"github.com/tezling/tezling/internal/columnar"
)

// Function is the twin of one of Hive's functions.
type Function struct {
	Class      string      // the Java class
	Name       string      // in SQL
	Signatures []Signature // the calls that have a twin; the first that fits counts
}

// Signature is a form of call. Its arguments are Args, then More at least once, then Last.
type Signature struct {
	Engines          Engines
	Result           Kinds
	Args, More, Last []Param
	Short            ShortUse

	build builder
}

// builder compiles a call that fits its signature.
type builder func(c compiler, result columnar.Type, args []operand) Expr

// Engines says for which of Hive's engines a signature holds.
type Engines uint8

// The choices of engine.
const (
	BothEngines Engines = iota
	RowEngine
	VectorizedEngine
)

// Param says which arguments fit a place in a call.
type Param struct {
	Kinds    Kinds
	AsResult bool      // the kind of the call's result fits too
	Null     bool      // the constant NULL fits, of any kind
	Constant bool      // only a constant fits
	Variable bool      // no constant fits
	Unsigned bool      // no negative integer fits
	Among    []float64 // unless it is empty, only these numbers fit
	Without  string    // characters that a constant must not have
}

// Kinds is a set, with a bit for each [columnar.Kind].
type Kinds uint32

const (
	booleans   Kinds = 1 << columnar.Boolean
	tinyInts   Kinds = 1 << columnar.TinyInt
	smallInts  Kinds = 1 << columnar.SmallInt
	ints       Kinds = 1 << columnar.Int
	bigInts    Kinds = 1 << columnar.BigInt
	floats     Kinds = 1 << columnar.Float
	doubles    Kinds = 1 << columnar.Double
	decimals   Kinds = 1 << columnar.Decimal
	plainTexts Kinds = 1 << columnar.String
	varchars   Kinds = 1 << columnar.Varchar
	chars      Kinds = 1 << columnar.Char
	binaries   Kinds = 1 << columnar.Binary
	dates      Kinds = 1 << columnar.Date
	timestamps Kinds = 1 << columnar.Timestamp
	dayTimes   Kinds = 1 << columnar.DayTime
	yearMonths Kinds = 1 << columnar.YearMonth

	integers = tinyInts | smallInts | ints | bigInts
	exacts   = integers | decimals
	numbers  = exacts | floats | doubles
	texts    = plainTexts | varchars | chars
	anyKind  = booleans | numbers | texts | binaries | dates | timestamps | dayTimes | yearMonths
)

// Has reports whether a kind is in the set.
func (k Kinds) Has(kind columnar.Kind) bool { return k&(1<<kind) != 0 }

// String lists the kinds, with bars between them.
func (k Kinds) String() string {
	var names []string
	for _, kind := range columnar.Kinds() {
		if k.Has(kind) {
			names = append(names, kind.String())
		}
	}
	return strings.Join(names, "|")
}

// takes returns the signature of a function of so many arguments, constant or not.
func takes(build builder, result Kinds, args ...Kinds) Signature {
	s := Signature{Result: result, build: build}
	for _, kinds := range args {
		s.Args = append(s.Args, Param{Kinds: kinds})
	}
	return s
}

// andConstant adds an argument that must be a constant.
func (s Signature) andConstant(kinds Kinds, among ...float64) Signature {
	s.Args = append(slices.Clip(s.Args), Param{Kinds: kinds, Constant: true, Among: among})
	return s
}

// andMore adds a group of arguments that repeats.
func (s Signature) andMore(group ...Param) Signature {
	s.More = group
	return s
}

func (s Signature) onShort(use ShortUse) Signature {
	s.Short = use
	return s
}

func (s Signature) only(engines Engines) Signature {
	s.Engines = engines
	return s
}

func (s Signature) fits(call Node, mode Mode) bool {
	if s.Engines != BothEngines && mode.Vectorized != (s.Engines == VectorizedEngine) {
		return false
	}
	repeats := 0
	if len(s.More) > 0 {
		repeats = max(1, (len(call.Args)-len(s.Args)-len(s.Last))/len(s.More))
	}
	params := slices.Concat(s.Args, slices.Repeat(s.More, repeats), s.Last)
	return s.Result.Has(call.Type.Kind) && slices.EqualFunc(params, call.Args, func(p Param, arg Node) bool {
		return p.fits(arg, call.Type.Kind)
	}) && (!mode.Vectorized || !s.Short.goesWrong(call))
}

func (p Param) fits(arg Node, result columnar.Kind) bool {
	constant := arg.isConstant()
	switch {
	case constant && arg.Constant.Null:
		return p.Null
	case !p.Kinds.Has(arg.Type.Kind) && (!p.AsResult || arg.Type.Kind != result):
		return false
	case !constant:
		return !p.Constant
	case p.Variable || p.Unsigned && arg.Constant.Int.Hi < 0 || strings.ContainsAny(arg.Constant.String, p.Without):
		return false
	}
	return len(p.Among) == 0 || slices.Contains(p.Among, asDouble(*arg.Constant, arg.Type))
}

func (n Node) isConstant() bool { return n.Function == "" && n.Constant != nil }

func (n Node) isColumn() bool { return n.Function == "" && n.Constant == nil }
