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
	// Settings are checked by the hook. Each is a key, an equals sign, and an expression that the value
	// must match. A key that starts with "user." or "java." is a property of the JVM.
	Settings []string

	build builder
	// accepts, unless it is nil, is a condition that is beyond the hook. A task that fails it is handed over.
	accepts func(args []Node) bool
	fails   bool // some values fail the task
	zoned   bool // the answer depends on the session's time zone
	inJVM   bool // the answer depends on the time zone of the task's JVM
	local   bool // the answer depends on any of the zones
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
	Like     string    // unless it is empty, a constant must match this expression, in Java's and Go's syntax
	Elements Kinds     // unless it is empty, the kinds of an array's elements
	Same     Place     // its type is the one found there
	Into     Place     // its type is the one found there, or is simply converted to it
}

// Place names another type of a call.
type Place uint8

// The places. The first part of an array is its element, and that of a map its key.
const (
	Nowhere Place = iota
	TheResult
	ResultFirstPart
	ResultSecondPart
	FirstArgument
	ArgumentFirstPart
)

// maxPattern is the length of the longest constant that [Param.Like] takes.
const maxPattern = 1000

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
	instants   Kinds = 1 << columnar.Instant
	arrays     Kinds = 1 << columnar.Array
	maps       Kinds = 1 << columnar.Map
	structs    Kinds = 1 << columnar.Struct
	voids      Kinds = 1 << columnar.Void

	integers = tinyInts | smallInts | ints | bigInts
	exacts   = integers | decimals
	numbers  = exacts | floats | doubles
	texts    = plainTexts | varchars | chars
	flats    = booleans | numbers | texts | binaries | dates | timestamps | dayTimes | yearMonths
	anyKind  = flats | arrays | maps | structs

	upToInts  = tinyInts | smallInts | ints
	printable = booleans | numbers | texts | dates | timestamps
	points    = dates | timestamps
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

// and adds arguments.
func (s Signature) and(params ...Param) Signature {
	s.Args = slices.Concat(s.Args, params)
	return s
}

// andText adds a constant string that must match an expression.
func (s Signature) andText(like string) Signature {
	return s.and(Param{Kinds: plainTexts, Constant: true, Like: like})
}

func (s Signature) needs(settings ...string) Signature {
	s.Settings = slices.Concat(s.Settings, settings)
	return s
}

func (s Signature) accepting(condition func(args []Node) bool) Signature {
	s.accepts = condition
	return s
}

func (s Signature) failing() Signature {
	s.fails = true
	return s
}

func (s Signature) inZone() Signature {
	s.zoned = true
	return s
}

func (s Signature) inJVMZone() Signature {
	s.inJVM = true
	return s
}

func (s Signature) knowsZones(mode Mode) bool {
	return (!s.zoned || isZone(mode.Zone)) && (!s.inJVM || isZone(mode.JVMZone)) && (!s.local || mode.hasOneZone())
}

// inLocalZone is for calls in which Hive mixes up the zones of the session, of its own JVM and of the task's.
func (s Signature) inLocalZone() Signature {
	s.local = true
	return s.needs("hive.local.time.zone=local")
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

// forms lists signatures.
func forms(signatures ...Signature) []Signature { return signatures }

func (s Signature) only(engines Engines) Signature {
	s.Engines = engines
	return s
}

func (n Node) isConstant() bool { return n.Function == "" && n.Constant != nil }

func (n Node) isColumn() bool { return n.Function == "" && n.Constant == nil }
