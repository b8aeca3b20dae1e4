package chunk

import "errors"

var errLZO = errors.New("the LZO data is damaged, or larger than expected")

// lzoInput yields ones after its end, which stop every loop.
type lzoInput struct {
	src []byte
	at  int
}

func (in *lzoInput) next() int {
	in.at++
	if in.at > len(in.src) {
		return 1
	}
	return int(in.src[in.at-1])
}

// length reads a length from some bits of an instruction. If they are zero, it goes on in more bytes.
func (in *lzoInput) length(instruction, mask int) int {
	if instruction&mask != 0 {
		return instruction & mask
	}
	for n := mask; ; n += 255 {
		if b := in.next(); b != 0 {
			return n + b
		}
	}
}

// lzoStep is a match and the literals that follow it. Either may be empty.
type lzoStep struct {
	length, distance, literals int
	last                       bool
}

// step reads an instruction. What the lowest mean depends on how many literals came just before.
func (in *lzoInput) step(before int) lzoStep {
	const far = 16 << 10
	op := in.next()
	switch {
	case in.at == 1 && op > 17:
		return lzoStep{literals: op - 17}
	case op >= 64:
		return lzoStep{length: op>>5 + 1, distance: in.next()<<3 + op>>2&7 + 1, literals: op & 3}
	case op >= 32:
		length := in.length(op, 31) + 2
		word := in.next() | in.next()<<8
		return lzoStep{length: length, distance: word>>2 + 1, literals: word & 3}
	case op >= 16:
		length := in.length(op, 7) + 2
		word := in.next() | in.next()<<8
		distance := far + op&8<<11 + word>>2
		return lzoStep{length: length, distance: distance, literals: word & 3, last: distance == far}
	case before == 0:
		return lzoStep{literals: in.length(op, 15) + 3}
	case before < 4:
		return lzoStep{length: 2, distance: in.next()<<2 + op>>2 + 1, literals: op & 3}
	}
	return lzoStep{length: 3, distance: in.next()<<2 + op>>2 + 2049, literals: op & 3}
}

// LZO is the [Decompressor] of a raw LZO1X block.
func LZO(dst, src []byte) (int, error) {
	in := lzoInput{src: src}
	var step lzoStep
	for out := 0; ; {
		step = in.step(step.literals)
		if step.last && in.at == len(src) {
			return out, nil
		}
		if step.last || step.distance > out || step.length+step.literals > len(dst)-out || step.literals > len(src)-in.at {
			return 0, errLZO
		}
		// What was copied is a source too, so an overlapping match doubles with each turn.
		for from, end := out-step.distance, out+step.length; out < end; {
			out += copy(dst[out:end], dst[from:out])
		}
		out += copy(dst[out:], src[in.at:in.at+step.literals])
		in.at += step.literals
	}
}
