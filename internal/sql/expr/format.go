package expr

import (
	"math"
	"regexp"
	"strconv"
	"strings"

	"github.com/tezling/tezling/internal/base/javalang"
	"github.com/tezling/tezling/internal/columnar"
	"github.com/tezling/tezling/internal/columnar/decimal"
)

var formatNumberForms = forms(onRows(newFormatNumber, plainTexts, ints|bigInts|floats|doubles|decimals).
	and(Param{Kinds: ints, Constant: true, Unsigned: true}).needs(inEnglish...).
	accepting(func(args []Node) bool { return args[1].Constant.Int.Lo <= decimal.MaxPrecision }))

// appendFixed appends a magnitude with so many places, which are at least its scale.
func appendFixed(dst []byte, digits decimal.Int128, scale, places int) []byte {
	dst = digits.Abs().Append(dst, max(scale, 0))
	if scale < 0 && !digits.IsZero() {
		dst = append(dst, strings.Repeat("0", -scale)...)
	}
	if scale <= 0 && places > 0 {
		dst = append(dst, '.')
	}
	for range places - max(scale, 0) {
		dst = append(dst, '0')
	}
	return dst
}

// appendGrouped appends a number with a comma between each three digits before the point.
func appendGrouped(dst, number []byte) []byte {
	whole, _, _ := strings.Cut(columnar.Borrow(number), ".")
	for i := range len(whole) {
		if i > 0 && (len(whole)-i)%3 == 0 {
			dst = append(dst, ',')
		}
		dst = append(dst, whole[i])
	}
	return append(dst, number[len(whole):]...)
}

// newFormatNumber rounds a double by its exact value, but shows no more digits than Java prints for it.
func newFormatNumber(c compiler, result columnar.Type, args []operand) Expr {
	places, scale := int(args[1].integer()), args[0].Scale
	var number []byte
	return c.strict(result, c.writing(func(dst []byte, in []*columnar.Vector, row columnar.Row) []byte {
		x := in[0].Value(row)
		if math.IsNaN(x.Float) {
			return append(dst, "NaN"...)
		}
		if x.Int.Hi < 0 || math.Signbit(x.Float) {
			dst = append(dst, '-')
		}
		if math.IsInf(x.Float, 0) {
			return append(dst, "∞"...)
		}
		digits, kept := halfEven.rescale(x.Int, scale, min(scale, places)), min(scale, places)
		if x.Float != 0 {
			digits, kept = halfUp.printed(x.Float, math.MaxInt, !javalang.Shortest) // DecimalFormat has kept the old digits
		}
		if kept > places {
			number = strconv.AppendFloat(number[:0], math.Abs(x.Float), 'f', places, 64)
		} else {
			number = appendFixed(number[:0], digits, kept, places)
		}
		return appendGrouped(dst, number)
	}), args[0])
}

const (
	conversion   = `%(-?[1-9][0-9]{0,2})?(?:\.([0-9]{1,2}))?(s)|%(,?(?:[-0]?[1-9][0-9]{0,2})?)(?:(d)|(?:\.([0-9]{1,2}))?(f))|%(%|n)`
	printfSyntax = `(?:[^%]|` + conversion + `)*`
)

var (
	conversions = regexp.MustCompile(conversion)

	printfForms = forms(onRows(newPrintf, plainTexts).andText(printfSyntax).
			andMore(Param{Kinds: integers | floats | doubles | decimals | plainTexts | varchars}).accepting(fitsFormat))
)

// directive is a text, and the conversion that follows it.
type directive struct {
	before           string
	verb             string // empty after the last text
	width, precision int    // the precision is -1 if there is none
	flags            string
}

func parseFormat(format string) (list []directive) {
	var before string
	for {
		at := conversions.FindStringIndex(format)
		if at == nil {
			return append(list, directive{before: before + format})
		}
		parts := conversions.FindStringSubmatch(format)
		before, format = before+format[:at[0]], format[at[1]:]
		if parts[8] != "" {
			before += strings.ReplaceAll(parts[8], "n", "\n")
			continue
		}
		flagsAndWidth := parts[1] + parts[4]
		width := strings.TrimLeft(flagsAndWidth, ",-0")
		d := directive{before: before, verb: parts[3] + parts[5] + parts[7], precision: -1, flags: strings.TrimSuffix(flagsAndWidth, width)}
		d.width, _ = strconv.Atoi(width)
		if precision := parts[2] + parts[6]; precision != "" {
			d.precision, _ = strconv.Atoi(precision)
		}
		list, before = append(list, d), ""
	}
}

func fitsFormat(args []Node) bool {
	wanted := map[string]Kinds{"s": integers | floats | doubles | texts, "d": integers, "f": floats | doubles | decimals}
	for i, d := range parseFormat(args[0].Constant.String) {
		if d.verb != "" && (i+1 >= len(args) || !wanted[d.verb].Has(args[i+1].Type.Kind)) {
			return false
		}
	}
	return true
}

func newPrintf(c compiler, result columnar.Type, args []operand) Expr {
	list := parseFormat(args[0].value.String)
	args = args[1:len(list)]
	for i, arg := range args {
		switch list[i].verb {
		case "s":
			args[i] = c.asJavaString(arg)
		case "f":
			args[i] = c.convert(arg, doubleType)
		}
	}
	var text, number []byte
	return c.lenient(result, c.writing(func(dst []byte, in []*columnar.Vector, row columnar.Row) []byte {
		for i, d := range list[:len(in)] {
			x := in[i].Value(row)
			zeros := false
			if x.Null || d.verb == "s" {
				text = d.appendText(text[:0], x)
			} else {
				number, zeros = d.appendMagnitude(number[:0], x, c.Style.Digits)
				text = append(text[:0], "-"[:columnar.OneIf(x.Int.Hi < 0 || math.Signbit(x.Float) && !math.IsNaN(x.Float))]...)
				if zeros && strings.Contains(d.flags, ",") {
					text = appendGrouped(text, number)
				} else {
					text = append(text, number...)
				}
			}
			dst = d.appendPadded(append(dst, d.before...), columnar.Borrow(text), zeros && strings.Contains(d.flags, "0"))
		}
		return append(dst, list[len(in)].before...)
	}), args...)
}

func (d directive) appendText(dst []byte, x columnar.Value) []byte {
	if x.Null {
		x.String = "null"
	}
	if d.precision < 0 {
		return append(dst, x.String...)
	}
	return appendUnits(dst, x.String, 0, int64(d.precision))
}

func (d directive) appendMagnitude(dst []byte, x columnar.Value, java javalang.Digits) (_ []byte, finite bool) {
	switch {
	case d.verb == "d":
		return x.Int.AppendDigits(dst), true
	case math.IsNaN(x.Float):
		return append(dst, "NaN"...), false
	case math.IsInf(x.Float, 0):
		return append(dst, "Infinity"...), false
	}
	places := d.precision
	if places < 0 {
		places = 6
	}
	digits, scale := halfUp.printed(x.Float, places, java)
	return appendFixed(dst, digits, scale, places), true
}

func (d directive) appendPadded(dst []byte, text string, zeros bool) []byte {
	missing := int64(d.width) - unitsOf(text)
	filler, ahead := byte(' '), 0
	if zeros {
		filler, ahead = '0', columnar.OneIf(text[0] == '-')
	} else if strings.Contains(d.flags, "-") {
		ahead = len(text)
	}
	dst = append(dst, text[:ahead]...)
	for range missing {
		dst = append(dst, filler)
	}
	return append(dst, text[ahead:]...)
}
