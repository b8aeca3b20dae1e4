package jvm

import (
	"errors"
	"fmt"

	"github.com/tezling/tezling/internal/writable"
)

// The class file format is in chapter 4 of the JVM specification.
const (
	classMagic = "\xCA\xFE\xBA\xBE"
	enumFlag   = 0x4000

	tagUTF8, tagLong, tagDouble = 1, 5, 6
)

// constantSizes gives the bytes that follow the tag of each fixed-size constant.
var constantSizes = map[byte]int{
	3: 4, 4: 4, tagLong: 8, tagDouble: 8, 7: 2, 8: 2, 9: 4, 10: 4, 11: 4, 12: 4, 15: 3, 16: 2, 17: 4, 18: 4, 19: 2, 20: 2,
}

type classDecoder struct{ *writable.Decoder }

func (d classDecoder) u16() int { return int(d.Byte())<<8 | int(d.Byte()) }

// enumConstants returns the constants of a compiled enum, by ordinal: javac
// writes their fields in the order of the source.
func enumConstants(class []byte) ([]string, error) {
	d := classDecoder{writable.NewDecoder(class)}
	if string(d.Raw(len(classMagic))) != classMagic {
		return nil, errors.New("it is not a class file")
	}
	d.Raw(4) // the format's version
	texts := d.constantPool()
	d.Raw(6)           // flags, class and superclass
	d.Raw(2 * d.u16()) // interfaces

	var names []string
	for fields := d.u16(); fields > 0 && d.Err() == nil; fields-- {
		flags, name := d.u16(), d.u16()
		d.Raw(2) // type
		for attributes := d.u16(); attributes > 0 && d.Err() == nil; attributes-- {
			d.Raw(2) // name
			d.Bytes()
		}
		if flags&enumFlag != 0 {
			names = append(names, texts[name])
		}
	}
	return names, d.Err()
}

// constantPool returns the pool's strings by their index.
func (d classDecoder) constantPool() map[int]string {
	texts := make(map[int]string)
	for i, count := 1, d.u16(); i < count && d.Err() == nil; i++ {
		tag := d.Byte()
		size, fixed := constantSizes[tag]
		switch {
		case tag == tagUTF8:
			texts[i] = d.UTF()
		case fixed:
			d.Raw(size)
		default:
			d.Fail(fmt.Errorf("constant %d has the unknown tag %d", i, tag))
		}
		if tag == tagLong || tag == tagDouble {
			i++ // these take two places
		}
	}
	return texts
}
