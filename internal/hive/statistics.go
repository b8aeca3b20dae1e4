package hive

import (
	"encoding/binary"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/tezling/tezling/internal/wire/pb/hivepb"
)

// rowCounts has figures such as numRows, by the name of their partition. That of a whole table is empty.
type rowCounts map[string]map[string]int64

func (c rowCounts) add(partition string, rows, rawSize int64) {
	if c[partition] == nil {
		c[partition] = make(map[string]int64)
	}
	c[partition]["numRows"] += rows
	c[partition]["rawDataSize"] += rawSize
}

// publishStatistics leaves an operator's figures where Hive's client adds them up.
func (t *task) publishStatistics(operator string, to *hivepb.Statistics, counts rowCounts) error {
	if to == nil {
		return nil
	}
	suffix := "_" + operator
	if to.Suffix != nil {
		suffix = to.GetSuffix()
	}
	fsys, path, err := t.resolve(fmt.Sprintf("%s/tmpstats-%d%s", to.GetDirectory(), t.Attempt.Task, suffix))
	if err == nil {
		err = t.writeFile(fsys, path, counts.inKryo(to.GetKey(), to.GetInKryo_3()), true)
	}
	if err != nil && !to.GetMustSucceed() && t.ctx.Err() == nil {
		t.Log.Warn("The table's statistics will lack this task's rows", "error", err)
		return nil
	}
	return err
}

// inKryo returns a HashMap of HashMaps of strings. Each object starts with its class and a mark that it is new.
func (c rowCounts) inKryo(table string, isKryo3 bool) []byte {
	const isNew, byName, stringClass = 1, 1, 3
	forNull := 1 // later releases add it to a map's size
	if isKryo3 {
		forNull = 0
	}
	addString := func(dst []byte, text string) []byte { return appendKryoString(append(dst, stringClass, isNew), text) }
	out := binary.AppendUvarint([]byte{isNew}, uint64(len(c)+forNull))
	for i, partition := range slices.Sorted(maps.Keys(c)) {
		out = append(addString(out, joinPath(table, partition)+"/"), byName, 0)
		if i == 0 {
			out = appendKryoString(out, "java.util.HashMap")
		}
		out = append(out, isNew, byte(len(c[partition])+forNull))
		for _, name := range slices.Sorted(maps.Keys(c[partition])) {
			out = addString(addString(out, name), strconv.FormatInt(c[partition][name], 10))
		}
	}
	return out
}

// appendKryoString begins with the length plus one, of which the first byte has six bits after two flags.
func appendKryoString(dst []byte, text string) []byte {
	const notASCII, more = 0x80, 0x40
	encoded, units := javaUnits(text)
	if length := units + 1; length < more {
		dst = append(dst, notASCII|byte(length))
	} else {
		dst = binary.AppendUvarint(append(dst, notASCII|more|byte(length%more)), uint64(length/more))
	}
	return append(dst, encoded...)
}

// javaUnits encodes each UTF-16 unit of a text as if it were a character, and counts them.
func javaUnits(text string) (encoded []byte, count int) {
	units := utf16.Encode([]rune(text))
	for _, unit := range units {
		if utf16.IsSurrogate(rune(unit)) {
			encoded = append(encoded, 0xe0|byte(unit>>12), 0x80|byte(unit>>6&0x3f), 0x80|byte(unit&0x3f))
		} else {
			encoded = utf8.AppendRune(encoded, rune(unit))
		}
	}
	return encoded, len(units)
}
