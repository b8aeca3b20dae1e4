package serde

import (
	"encoding/binary"

	"github.com/tezling/tezling/internal/base/writable"
	"github.com/tezling/tezling/internal/columnar"
	"github.com/tezling/tezling/internal/columnar/packed"
)

// itemsPerElement is 2 for a map.
func itemsPerElement(t columnar.Type) int { return len(t.Parts()) }

// appendNestedKey appends a value that is not NULL, before it is inverted.
func (c *keyColumn) appendNestedKey(dst []byte, items string) []byte {
	for i, item := range packed.All(items) {
		if c.Kind != columnar.Struct && i%itemsPerElement(c.Type) == 0 {
			dst = append(dst, 1)
		}
		part := &c.parts[i%len(c.parts)]
		if item.Null {
			dst = append(dst, c.null)
		} else {
			dst = part.appendValue(append(dst, c.null^1), c.cell.With(part.Type, item), 0)
		}
	}
	if c.Kind != columnar.Struct {
		dst = append(dst, 0)
	}
	return dst
}

// cutParts calls visit with each part at the front of a key, and returns what follows the last.
func (c *keyColumn) cutParts(key string, visit func(part *keyColumn, value string) bool) (rest string, ok bool) {
	for more := true; more; more = c.Kind != columnar.Struct {
		if c.Kind != columnar.Struct {
			if key == "" || key[0] == c.invert {
				return key[min(1, len(key)):], key != ""
			}
			key = key[1:]
		}
		for i := range c.parts {
			var value string
			value, key, ok = c.parts[i].cut(key)
			if !ok || visit != nil && !visit(&c.parts[i], value) {
				return "", false
			}
		}
	}
	return key, true
}

func (c *keyColumn) readNested(value string, scratch *columnar.Scratch) (_ string, err error) {
	c.items = c.items[:0]
	c.cutParts(value, func(part *keyColumn, value string) bool {
		v := c.cell.As(part.Type)
		err = part.read(value, v, 0, scratch)
		c.items = packed.Append(c.items, v, 0)
		return err == nil
	})
	if err != nil {
		return "", err
	}
	return scratch.Copy(columnar.Borrow(c.items))
}

// appendNestedValue appends a value that is not NULL, with its size before it.
func appendNestedValue(dst []byte, t columnar.Type, items string, cell *packed.Cell) []byte {
	dst = append(dst, 0, 0, 0, 0)
	start := len(dst)
	presence := 0
	if t.Kind != columnar.Struct {
		count := packed.Count(items)
		dst = writable.AppendVInt(dst, int64(count/itemsPerElement(t)))
		presence = len(dst)
		dst = append(dst, make([]byte, (count+7)/8)...)
	}
	for i, item := range packed.All(items) {
		if t.Kind == columnar.Struct && i%8 == 0 {
			presence, dst = len(dst)-i/8, append(dst, 0)
		}
		if item.Null {
			continue
		}
		dst[presence+i/8] |= 1 << (i % 8)
		if part := t.Part(i); part.Kind.IsNested() {
			dst = appendNestedValue(dst, part, item.Body, cell)
		} else {
			dst = appendColumn(dst, cell.With(part, item), 0)
		}
	}
	binary.BigEndian.PutUint32(dst[start-4:], uint32(len(dst)-start))
	return dst
}

// appendItems reads what [appendNestedValue] wrote.
func (c *cursor) appendItems(dst []byte, t columnar.Type, cell *packed.Cell) []byte {
	inner := cursor{rest: c.take(int64(writable.BigEndian(c.take(4))))}
	count, presence := int64(len(t.Parts())), ""
	if t.Kind != columnar.Struct {
		count *= int64(uint32(inner.vint()))
		presence = inner.take((count + 7) / 8)
	}
	for i := 0; i < int(count) && !inner.damaged; i++ {
		at := i / 8
		if t.Kind == columnar.Struct {
			at = 0
		}
		if t.Kind == columnar.Struct && i%8 == 0 {
			presence = inner.take(1)
		}
		switch part := t.Part(i); {
		case inner.damaged || presence[at]>>(i%8)&1 == 0:
			dst = packed.Null.Append(dst)
		case part.Kind.IsNested():
			opened, start := packed.Open(dst)
			dst = packed.Close(inner.appendItems(opened, part, cell), start)
		default:
			value := [1]string{inner.rest}
			v := cell.As(part)
			inner.damaged = readColumn(value[:], columnar.FirstRows(1), v) != nil
			dst, inner.rest = packed.Append(dst, v, 0), value[0]
		}
	}
	c.damaged = c.damaged || inner.damaged
	return dst
}

func readNestedColumn(values []string, rows []columnar.Row, v *columnar.Vector, scratch *columnar.Scratch) (err error) {
	var cell packed.Cell
	var items []byte
	for _, row := range rows {
		c := cursor{rest: values[row]}
		items = c.appendItems(items[:0], v.Type, &cell)
		if c.damaged {
			return errDamaged
		}
		values[row] = c.rest
		v.Strings[row], err = scratch.Copy(columnar.Borrow(items))
		if err != nil {
			return err
		}
	}
	return nil
}
