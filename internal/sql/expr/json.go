package expr

import (
	"math"
	"regexp"
	"strconv"
	"strings"

	"github.com/tezling/tezling/internal/columnar"
	"github.com/tezling/tezling/internal/columnar/jsontree"
	"github.com/tezling/tezling/internal/columnar/packed"
)

// JSONTuple stands for the table function. As a call it returns the columns of its one row as an array.
const JSONTuple = "org.apache.hadoop.hive.ql.udf.generic.GenericUDTFJSONTuple"

var (
	jsonForms      = forms(onRows(newJSON, plainTexts, texts, texts))
	jsonTupleForms = forms(onRows(newJSONTuple, arrays, plainTexts).andMore(Param{Kinds: plainTexts, Constant: true}))

	jsonKey   = regexp.MustCompile(`^([\w:[:space:]-]+)[^` + lineEnds + `]*$`)
	jsonIndex = regexp.MustCompile(`\[([0-9]+|\*)\]`)
)

// jsonPath is a path of get_json_object.
type jsonPath struct {
	written string
	valid   bool
	root    jsontree.Kind // Null stands for either kind of container
	steps   []jsonStep

	found []jsontree.Value // holds the lists that one search makes
}

// jsonStep takes a key, unless that is empty, and then each index. A negative index stands for all.
type jsonStep struct {
	key     string
	indexes []int
}

func parseJSONPath(written string) jsonPath {
	path := jsonPath{written: written, root: jsontree.Object}
	parts := strings.Split(written, ".")
	switch {
	case written == "$":
		return jsonPath{written: written, valid: true}
	case strings.HasPrefix(written, "$["):
		path.root = jsontree.Array
	case strings.HasPrefix(written, "$.["):
		path.root, parts = jsontree.Array, parts[1:]
	case strings.HasPrefix(written, "$."):
		parts = parts[1:]
	default:
		return path
	}
	for i, part := range parts {
		var step jsonStep
		if i > 0 || path.root == jsontree.Object {
			key := jsonKey.FindStringSubmatch(part)
			if key == nil {
				return path
			}
			step.key = key[1]
		}
		for _, index := range jsonIndex.FindAllStringSubmatch(part, -1) {
			n, _ := strconv.ParseInt(strings.Replace(index[1], "*", "-1", 1), 10, 32)
			step.indexes = append(step.indexes, int(min(n, math.MaxInt32)))
		}
		path.steps = append(path.steps, step)
	}
	path.valid = true
	return path
}

func (p *jsonPath) find(v jsontree.Value) jsontree.Value {
	if !p.valid || v.Kind < jsontree.Array || p.root != jsontree.Null && v.Kind != p.root {
		return jsontree.Value{}
	}
	p.found = p.found[:0]
	for _, step := range p.steps {
		if step.key != "" {
			v = p.byKey(v, step.key)
		}
		if len(step.indexes) > 0 {
			v = p.byIndexes(v, step.indexes)
		}
	}
	return v
}

// byKey asks each object of an array, and flattens what they have.
func (p *jsonPath) byKey(v jsontree.Value, key string) jsontree.Value {
	if v.Kind != jsontree.Array {
		return v.Get(key)
	}
	start := len(p.found)
	for _, element := range v.Items {
		if member := element.Get(key); member.Kind == jsontree.Array {
			p.found = append(p.found, member.Items...)
		} else if member.Kind != jsontree.Null {
			p.found = append(p.found, member)
		}
	}
	if len(p.found) == start {
		return jsontree.Value{}
	}
	return jsontree.Value{Kind: jsontree.Array, Items: p.found[start:]}
}

// byIndexes returns a single find as it is, and several as an array.
func (p *jsonPath) byIndexes(v jsontree.Value, indexes []int) jsontree.Value {
	p.found = append(p.found, v)
	list := p.found[len(p.found)-1:]
	for _, index := range indexes {
		start := len(p.found)
		for _, array := range list {
			switch {
			case array.Kind != jsontree.Array:
			case index < 0:
				p.found = append(p.found, array.Items...)
			case index < len(array.Items):
				p.found = append(p.found, array.Items[index])
			}
		}
		list = p.found[start:]
	}
	switch len(list) {
	case 0:
		return jsontree.Value{}
	case 1:
		return list[0]
	}
	return jsontree.Value{Kind: jsontree.Array, Items: list}
}

func newJSON(c compiler, result columnar.Type, args []operand) Expr {
	parser := jsontree.Parser{Lenient: true}
	var path jsonPath
	return c.strict(result, c.composing(func(dst []byte, in []*columnar.Vector, row columnar.Row) ([]byte, error) {
		if in[1].Strings[row] != path.written {
			path = parseJSONPath(strings.Clone(in[1].Strings[row]))
		}
		root, ok := parser.Parse(in[0].Strings[row])
		found := path.find(root)
		return found.AppendText(dst, c.Style.Digits), orNull(ok && found.Kind != jsontree.Null)
	}), c.asJavaStrings(args)...)
}

func newJSONTuple(c compiler, result columnar.Type, args []operand) Expr {
	parser := jsontree.Parser{Lenient: true}
	return c.lenient(result, c.writing(func(dst []byte, in []*columnar.Vector, row columnar.Row) []byte {
		root, ok := parser.Parse(in[0].Value(row).String)
		for _, key := range args[1:] {
			member := root.Get(key.value.String)
			if !ok || member.Kind == jsontree.Null {
				dst = packed.Null.Append(dst)
				continue
			}
			opened, start := packed.Open(dst)
			dst = packed.Close(member.AppendText(opened, c.Style.Digits), start)
		}
		return dst
	}), c.repair(args[0]))
}
