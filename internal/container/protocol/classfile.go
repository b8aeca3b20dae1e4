package protocol

import (
	"errors"
	"fmt"

	"github.com/tezling/tezling/internal/base/writable"
)

// The class file format is in chapter 4 of the JVM specification.
const (
	classMagic = "\xCA\xFE\xBA\xBE"

	publicFlag, enumFlag = 0x0001, 0x4000

	tagUTF8, tagInt, tagLong, tagDouble, tagClass = 1, 3, 5, 6, 7
)

// constantSizes gives the bytes that follow the tag of each fixed-size constant.
var constantSizes = [...]int{
	tagInt: 4, 4: 4, tagLong: 8, tagDouble: 8, tagClass: 2, 8: 2, 9: 4, 10: 4, 11: 4, 12: 4, 15: 3, 16: 2, 17: 4, 18: 4, 19: 2, 20: 2,
}

// class is as much of a compiled class as tells its part in the protocol.
type class struct {
	pool            []constant
	name            string
	fields, methods []member
}

// constant is an entry of the pool, undecoded. Names are compared as bytes.
type constant struct {
	tag  byte
	body []byte
}

// member is a field or a method.
type member struct {
	flags            int
	name, descriptor string
	value            constant // of a field that is a constant
	code             []byte   // of a method
}

type classDecoder struct{ *writable.Decoder }

func (d classDecoder) u16() int { return int(d.Byte())<<8 | int(d.Byte()) }

func parseClass(file []byte) (*class, error) {
	d := classDecoder{writable.NewDecoder(file)}
	if string(d.Raw(len(classMagic))) != classMagic {
		return nil, errors.New("it is not a class file")
	}
	d.Raw(4) // the format's version
	c := &class{pool: d.constantPool()}
	d.Raw(2) // flags
	c.name = c.className(d.u16())
	d.Raw(2)           // superclass
	d.Raw(2 * d.u16()) // interfaces
	c.fields = d.members(c)
	c.methods = d.members(c)
	return c, d.Err()
}

func (d classDecoder) constantPool() []constant {
	pool := make([]constant, d.Count(int64(d.u16())))
	for i := 1; i < len(pool) && d.Err() == nil; i++ {
		tag := d.Byte()
		switch {
		case tag == tagUTF8:
			pool[i] = constant{tag, d.Raw(d.u16())}
		case int(tag) < len(constantSizes) && constantSizes[tag] > 0:
			pool[i] = constant{tag, d.Raw(constantSizes[tag])}
		default:
			d.Fail(fmt.Errorf("constant %d has the unknown tag %d", i, tag))
		}
		if tag == tagLong || tag == tagDouble {
			i++ // these take two places
		}
	}
	return pool
}

func (d classDecoder) members(c *class) (members []member) {
	for count := d.u16(); count > 0 && d.Err() == nil; count-- {
		m := member{flags: d.u16(), name: c.text(d.u16()), descriptor: c.text(d.u16())}
		for attributes := d.u16(); attributes > 0 && d.Err() == nil; attributes-- {
			name := c.constant(d.u16()).body
			body := classDecoder{writable.NewDecoder(d.Bytes())}
			switch string(name) {
			case "ConstantValue":
				m.value = c.constant(body.u16())
			case "Code":
				body.Raw(4) // the sizes of its frame
				m.code = body.Bytes()
			}
			if body.Err() != nil {
				d.Fail(body.Err())
			}
		}
		members = append(members, m)
	}
	return members
}

// constant returns an empty one for a bad index. The class then has no known layout.
func (c *class) constant(index int) constant {
	if index >= len(c.pool) {
		return constant{}
	}
	return c.pool[index]
}

func (c *class) text(index int) string { return string(c.constant(index).body) }

// links returns the indexes that a constant consists of: one or two.
func (c *class) links(index int) (first, second int) {
	d := classDecoder{writable.NewDecoder(c.constant(index).body)}
	return d.u16(), d.u16()
}

func (c *class) className(index int) string {
	if c.constant(index).tag != tagClass {
		return ""
	}
	name, _ := c.links(index)
	return c.text(name)
}

// reference returns the field or method that an instruction names.
func (c *class) reference(index int) (owner, name, descriptor string) {
	ownerIndex, signature := c.links(index)
	nameIndex, descriptorIndex := c.links(signature)
	return c.className(ownerIndex), c.text(nameIndex), c.text(descriptorIndex)
}
