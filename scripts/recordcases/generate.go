package main

import (
	"math/rand/v2"
	"regexp"
	"strings"
)

// grammar has, for each type, its columns and literals, and then the calls that return it. A name in angle
// brackets stands for an expression of that type, and choices in braces for one of them.
// It avoids the values on which Hive fails, since each failure costs a dozen queries.
var grammar = map[string][2]string{
	"boolean": {"p; q", `<int> {=|<>|<|>=|<=>} <int>; <number> {=|<|>|<=} <number>; <string> {=|<|>=|<>} <string>; <date> {=|<|>} <date>;
		<timestamp> {<|>=} <timestamp>; <boolean> {AND|OR} <boolean>; NOT <boolean>; <any> IS {NULL|NOT NULL}; <boolean> IS {TRUE|NOT FALSE};
		<int> {|NOT} BETWEEN <int> AND <int>; <int> {|NOT} IN (1, 5, -7); <string> IN ('a', 'abc', ''); <string> LIKE {'a%'|'%b%'|'_b_'|'%'};
		<string> RLIKE {'^a'|'[0-9]+$'|'(?i)b.'}; cast(<number> AS boolean); array_contains(<ints>, <int>); if(<boolean>, <boolean>, <boolean>)`},
	"int": {"i; j; k; cast(ti AS int); cast(si AS int); 0; 1; -3; 100; 2147483647", `<int> {+|-|*|%|&|^} <int>; {-|~}(<int>); abs(<int>);
		{pmod|greatest|least|nullif|coalesce|shiftleft|shiftright|shiftrightunsigned}(<int>, <int>); if(<boolean>, <int>, <int>);
		CASE WHEN <boolean> THEN <int> WHEN <boolean> THEN <int> END; cast({<number>|<string>|<boolean>} AS int); {length|ascii}(<string>);
		{instr|locate|levenshtein|find_in_set}(<string>, <string>); {year|quarter|month|day|dayofweek|weekofyear}({<date>|<timestamp>});
		{hour|minute|second}(<timestamp>); datediff(<date>, {<date>|<timestamp>}); hash(<int>, <string>, <double>); hash({<decimal>|<date>|<ints>|c|h});
		 size({<ints>|<strings>});
		(<ints>)[<int>]; {round|bround}(<int>, -1); mask_last_n(<int>, 2); sign(<decimal>); array_{min|max}(array(<int>, <int>))`},
	"bigint": {"l; e2; 7L; -1L; 4294967296L", `<bigint> {+|-|*|%|&} {<bigint>|<int>}; <bigint> DIV {7|-2}; {floor|ceil}(<double>);
		cast({<number>|<string>} AS bigint); {greatest|coalesce|pmod}(<bigint>, <bigint>); if(<boolean>, <bigint>, <int>); crc32(<string>);
		unix_timestamp({<date>|<timestamp>|<string>}); unix_timestamp(<string>, 'yyyy-MM-dd'); factorial(<int>); abs(<bigint>)`},
	"double": {"x; y; x2; 0.5D; -2D; 1E10", `<double> {+|-|*|/|%} <number>; <int> / <int>; -(<double>); <string> + <int>;
		{abs|sqrt|cbrt|exp|ln|log2|log10|sin|cos|tan|asin|acos|atan|sinh|cosh|tanh|degrees|radians|sign|round|bround}(<double>);
		{sqrt|ln|sin|exp}(<number>); {round|bround}(<double>, {2|-1}); {power|log|pmod|greatest|least|coalesce}(<double>, <double>);
		cast({<number>|<string>|f|g} AS double); cast(cast(<number> AS float) AS double); if(<boolean>, <double>, <double>);
		months_between(<date>, <timestamp>)`},
	"decimal": {"d; e; a; z; m; w; 1.5; -0.25; 100.00", `<decimal> {+|-|*|/|%} {<decimal>|<int>}; -(<decimal>); {abs|floor|ceil|round|bround}(<decimal>);
		{round|bround}(<decimal>, {1|-1|3}); cast({<number>|<string>} AS decimal({10,2|18,4|30,8})); {greatest|coalesce|pmod}(<decimal>, <decimal>);
		if(<boolean>, <decimal>, <decimal>)`},
	"string": {"s; r; t; n; n2; o; o2; w2; js; cast(c AS string); cast(h AS string); ''; 'a'; ','; 'é'; '12'", `concat(<string>, <any>);
		concat_ws(<string>, <string>, {<string>|<strings>}); {upper|lower|initcap|trim|ltrim|rtrim|reverse|hex|md5|sha1|quote|soundex|mask}(<string>);
		substr(<string>, {2|-3|<int>}); substr(<string>, {1|-2|<int>}, {2|k}); {lpad|rpad}(<string>, {0|3|9}, <string>); repeat(<string>, 2);
		replace(<string>, <string>, <string>); substring_index(<string>, {','|'a'}, {1|-1|2}); regexp_replace(<string>, {'[aeiou]'|'^.'|'(.)$'|' *'}, '<$0>');
		regexp_extract(<string>, '([0-9]+)', 1); cast(<any> AS string); cast(cast(<any> AS {varchar(4)|char(6)}) AS string);
		{coalesce|nullif|greatest|least}(<string>, <string>); if(<boolean>, <string>, <string>); elt(<int>, <string>, <string>);
		{hex|bin}({<int>|<bigint>}); conv(<int>, 10, {16|-2}); base64(cast(<string> AS binary)); format_number({<double>|<decimal>|<bigint>}, {0|2});
		printf('%5d %.2f %s', <int>, <double>, <string>); date_format({<date>|<timestamp>}, {'yyyy-MM-dd HH:mm'|'EEE MMM d yy'}); from_unixtime(<int>);
		last_day({<date>|<string>}); next_day(<date>, 'mo'); add_months(<date>, k); trunc(<timestamp>, {'MM'|'Q'}); (<strings>)[{0|1}];
		get_json_object(<string>, {'$.a'|'$.b[0]'}); str_to_map(<string>)['k']; named_struct('a', <int>, 'b', <string>).b`},
	"date": {"da; db; DATE '2020-02-29'", `{date_add|date_sub}({<date>|<timestamp>}, {k|si|30}); {to_date}({<timestamp>|<string>});
		cast({<timestamp>|<string>} AS date); {greatest|least|coalesce}(<date>, <date>); if(<boolean>, <date>, <date>); <date> + INTERVAL '1' MONTH`},
	"timestamp": {"ts; TIMESTAMP '2021-03-14 02:30:00.25'", `cast({<date>|o|o2} AS timestamp); <timestamp> {+|-} INTERVAL {'1' DAY|'90' MINUTE|'2' YEAR};
		floor_{year|month|week|day|hour}(<timestamp>); {from|to}_utc_timestamp(<timestamp>, {'Europe/London'|'PST'});
		coalesce(<timestamp>, <timestamp>); if(<boolean>, <timestamp>, <timestamp>)`},
	"ints":    {"ai", "array(<int>, <int>); sort_array(array(<int>, <int>, k)); array_{compact|distinct}(<ints>); array_{except|intersect}(<ints>, <ints>); map_values(mp)"},
	"strings": {"at", "split(<string>, {','|'[ -]'}); array(<string>, <string>); map_keys(mp)"},
}

var (
	unions = map[string][]string{
		"number": {"int", "bigint", "double", "decimal"},
		"any":    {"boolean", "int", "bigint", "double", "decimal", "string", "date", "timestamp"},
	}
	choice = regexp.MustCompile(`\{[^{}]*\}`)
	slot   = regexp.MustCompile(`<[a-z]+>`)
)

// expression is a text with the calls within it.
type expression struct {
	text  string
	inner []expression
}

type generator struct{ *rand.Rand }

func (g generator) pick(from []string) string { return strings.TrimSpace(from[g.IntN(len(from))]) }

// expression returns a call that is nested at most so deep, or at depth 0 a column or a literal.
func (g generator) expression(typeName string, depth int) expression {
	if members, ok := unions[typeName]; ok {
		typeName = g.pick(members)
	}
	form := g.pick(strings.Split(grammar[typeName][min(depth, 1)], ";"))
	form = choice.ReplaceAllStringFunc(form, func(choices string) string { return g.pick(strings.Split(choices[1:len(choices)-1], "|")) })
	var e expression
	e.text = slot.ReplaceAllStringFunc(form, func(name string) string {
		arg := g.expression(name[1:len(name)-1], g.IntN(depth))
		if !strings.ContainsAny(arg.text, " (-") {
			return arg.text
		}
		e.inner = append(e.inner, arg)
		return "(" + arg.text + ")"
	})
	return e
}
