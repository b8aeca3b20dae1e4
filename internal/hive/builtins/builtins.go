// Package builtins says which of Hive's own functions have twins, by the names that SHOW FUNCTIONS prints.
package builtins

import (
	_ "embed"
	"slices"
	"strings"

	"github.com/tezling/tezling/internal/sql/aggregate"
	"github.com/tezling/tezling/internal/sql/expr"
)

// A test in test/hive holds this list to Hive's, and can write it anew.
//
//go:embed names.txt
var names string

// otherNames has the further names of functions, by the name that their table gives them.
var otherNames = map[string]string{
	"not": "!", "=": "==", "<>": "!=", "<=>": "is_not_distinct_from", "case": "when", "coalesce": "nvl", "%": "mod",
	"is null": "isnull", "is not null": "isnotnull", "is true": "istrue", "is not true": "isnottrue",
	"is false": "isfalse", "is not false": "isnotfalse",
	"ceil": "ceiling", "power": "pow", "substr": "substring mid", "upper": "ucase", "lower": "lcase",
	"character_length": "char_length", "locate": "position", "rlike": "regexp", "sha1": "sha", "day": "dayofmonth",
	"to_unix_timestamp": "unix_timestamp", "var_pop": "variance", "stddev_pop": "std stddev",
	"cast as boolean": "udftoboolean", "cast as tinyint": "udftobyte", "cast as smallint": "udftoshort",
	"cast as int": "udftointeger", "cast as bigint": "udftolong", "cast as float": "udftofloat", "cast as double": "udftodouble",
}

// ofOperators lists the functions whose twins are parts of operators: windows, table functions and semijoin filters.
// "positive" needs none, since the planner drops it.
const ofOperators = "row_number rank dense_rank percent_rank cume_dist ntile lead lag first_value last_value " +
	"explode posexplode inline stack in_bloom_filter positive noop noopstreaming noopwithmap noopwithmapstreaming"

// Names returns the names of Hive's functions, in order.
func Names() []string { return strings.Fields(names) }

// Split returns the names that have a twin for at least some arguments, and the others.
func Split() (with, without []string) {
	twins := strings.Fields(ofOperators)
	add := func(name string) { twins = append(append(twins, name), strings.Fields(otherNames[name])...) }
	for _, f := range expr.Functions() {
		add(f.Name)
	}
	for _, f := range aggregate.Functions {
		add(f.Name)
	}
	for _, name := range Names() {
		if slices.Contains(twins, name) {
			with = append(with, name)
		} else {
			without = append(without, name)
		}
	}
	return with, without
}
