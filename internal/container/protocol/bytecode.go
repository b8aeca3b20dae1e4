package protocol

import (
	"iter"

	"github.com/tezling/tezling/internal/base/writable"
)

// Opcodes, from chapter 6 of the JVM specification.
const (
	opLdc, opLdcWide                   = 0x12, 0x13
	opIinc, opWide                     = 0x84, 0xC4
	opTableSwitch, opLookupSwitch      = 0xAA, 0xAB
	opGetField, opPutField             = 0xB4, 0xB5
	opInvokeVirtual, opInvokeInterface = 0xB6, 0xB9 // the special and static calls lie between
)

// operandSizes gives the bytes that follow an opcode, for each range that has any.
var operandSizes = []struct {
	first, last byte
	size        int
}{
	{0x10, 0x10, 1}, // bipush
	{0x11, 0x11, 2}, // sipush
	{0x12, 0x12, 1}, // ldc
	{0x13, 0x14, 2}, // its wide forms
	{0x15, 0x19, 1}, // loads
	{0x36, 0x3A, 1}, // stores
	{0x84, 0x84, 2}, // iinc
	{0x99, 0xA8, 2}, // jumps
	{0xA9, 0xA9, 1}, // ret
	{0xB2, 0xB8, 2}, // fields and most calls
	{0xB9, 0xBA, 4}, // invokeinterface, invokedynamic
	{0xBB, 0xBB, 2}, // new
	{0xBC, 0xBC, 1}, // newarray
	{0xBD, 0xBD, 2}, // anewarray
	{0xC0, 0xC1, 2}, // checkcast, instanceof
	{0xC5, 0xC5, 3}, // multianewarray
	{0xC6, 0xC7, 2}, // jumps on null
	{0xC8, 0xC9, 4}, // far jumps
}

// instructions yields each opcode of a method, and the start of its operands as an
// index into the pool. Code that is cut short ends early.
func instructions(code []byte) iter.Seq2[byte, int] {
	return func(yield func(byte, int) bool) {
		d := classDecoder{writable.NewDecoder(code)}
		for len(d.Rest()) > 0 && d.Err() == nil {
			opcode := d.Byte()
			operands := d.operands(opcode, len(code)-len(d.Rest()))
			index := 0
			for _, b := range operands[:min(len(operands), 2)] {
				index = index<<8 | int(b)
			}
			if !yield(opcode, index) {
				return
			}
		}
	}
}

// operands reads what follows an opcode, from that offset in its method.
func (d classDecoder) operands(opcode byte, offset int) []byte {
	switch opcode {
	case opTableSwitch:
		d.Raw(-offset&3 + 4) // padding to a multiple of four, and the default
		low, high := int(d.Int32()), int(d.Int32())
		return d.Raw(4 * (high - low + 1))
	case opLookupSwitch:
		d.Raw(-offset&3 + 4)
		return d.Raw(8 * int(d.Int32()))
	case opWide:
		if d.Byte() == opIinc {
			return d.Raw(4)
		}
		return d.Raw(2)
	}
	for _, r := range operandSizes {
		if r.first <= opcode && opcode <= r.last {
			return d.Raw(r.size)
		}
	}
	return nil
}
