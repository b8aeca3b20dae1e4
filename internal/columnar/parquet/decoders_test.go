package parquet

import (
	"bytes"
	"encoding/binary"
	"math/bits"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/tezling/tezling/internal/columnar"
	"github.com/tezling/tezling/internal/columnar/buffers"
	"github.com/tezling/tezling/internal/testkit/scantest"
	"github.com/tezling/tezling/internal/testkit/vfstest"
)

func withSlack(stored []byte) []byte { return slices.Grow(slices.Clone(stored), slack) }

// appendPacked packs a bit at a time.
func appendPacked(dst []byte, numbers []uint64, width int) []byte {
	packed := make([]byte, (len(numbers)*width+7)/8)
	for at := range len(numbers) * width {
		packed[at/8] |= byte(numbers[at/width]>>(at%width)&1) << (at % 8)
	}
	return append(dst, packed...)
}

func randomRuns(random *rand.Rand, width int) (stored []byte, numbers []uint32) {
	for len(numbers) < columnar.BatchSize {
		count := 1 + random.IntN(40)
		run := make([]uint64, 8*count)
		for i := range run {
			run[i] = random.Uint64() & (1<<width - 1)
		}
		if random.IntN(2) == 0 {
			stored = appendPacked(append(stored, byte(count<<1|1)), run, width)
		} else {
			stored = appendPacked(append(stored, byte(count<<1)), run[:1], width)
			run = slices.Repeat(run[:1], count)
		}
		for _, n := range run {
			numbers = append(numbers, uint32(n))
		}
	}
	return stored, numbers[:columnar.BatchSize]
}

func TestRunsOfEveryWidth(t *testing.T) {
	random := rand.New(rand.NewPCG(9, 10))
	for round := range 33 * 20 {
		stored, want := randomRuns(random, round%33)
		r, got := newRuns(withSlack(stored), uint(round%33)), make([]uint32, len(want))
		for at := 0; at < len(want); {
			n := 1 + random.IntN(min(len(want)-at, 200))
			s := everyValue(columnar.Row(at), n)
			switch random.IntN(3) {
			case 0:
				vfstest.Must(t, r.read(got[at:at+n]))
			case 1:
				vfstest.Must(t, r.pick(got, &s))
			default:
				vfstest.Must(t, r.skip(n))
				copy(got[at:at+n], want[at:])
			}
			at += n
		}
		if !slices.Equal(got, want) {
			t.Fatalf("runs of width %d give %v, not %v", round%33, got, want)
		}
	}
}

func FuzzRuns(f *testing.F) {
	f.Add([]byte("\x03\x88\xc6\xfa\x14\x05"), uint8(3), uint16(9))
	f.Add(vfstest.Data(900), uint8(17), uint16(70))
	f.Fuzz(func(t *testing.T, stored []byte, width uint8, skipped uint16) {
		reader := newRuns(withSlack(stored), uint(width%33))
		skipper := reader
		want, got := make([]uint32, int(skipped)+3), make([]uint32, 3)
		s := everyValue(0, len(got))
		readErr := reader.read(want)
		_ = skipper.skip(int(skipped)) // its error sticks
		err := skipper.pick(got, &s)
		if (err == nil) != (readErr == nil) || err == nil && !slices.Equal(got, want[skipped:]) {
			t.Fatalf("skipping gives %v, %v, and reading %v, %v", got, err, want[skipped:], readErr)
		}
	})
}

func FuzzUnpack(f *testing.F) {
	for width := range 32 {
		f.Add(vfstest.Data(203), uint8(width), uint8(width))
	}
	f.Fuzz(func(t *testing.T, stored []byte, code, first uint8) {
		width := int(code%32) + 1
		got := make([]uint32, max(8*len(stored)/width-int(first), 0))
		unpack(got, withSlack(stored)[:len(stored)+slack], uint(first), uint(width))
		for i := range got {
			var want uint32
			for b := range width {
				at := (int(first)+i)*width + b
				want |= uint32(stored[at/8]>>(at%8)&1) << b
			}
			if got[i] != want {
				t.Fatalf("number %d of width %d is %x, not %x", i, width, got[i], want)
			}
		}
	})
}

// appendDeltas writes blocks of one miniblock, whose least difference is -3.
func appendDeltas(dst []byte, numbers []int64) []byte {
	const perBlock, least = 32, -3
	dst = binary.AppendUvarint(append(dst, perBlock, 1), uint64(len(numbers)))
	dst = binary.AppendVarint(dst, numbers[0])
	for at := 1; at < len(numbers); at += perBlock {
		block := make([]uint64, perBlock)
		for i := range min(perBlock, len(numbers)-at) {
			block[i] = uint64(numbers[at+i] - numbers[at+i-1] - least)
		}
		width := bits.Len64(slices.Max(block))
		dst = appendPacked(append(binary.AppendVarint(dst, least), byte(width)), block, width)
	}
	return dst
}

func FuzzDeltas(f *testing.F) {
	for shift := range 65 {
		f.Add(uint64(shift), uint8(shift), uint8(3*shift))
	}
	f.Fuzz(func(t *testing.T, seed uint64, shift, count uint8) {
		random, want := rand.New(rand.NewPCG(seed, 0)), []int64{int64(seed)}
		for i := range count {
			want = append(want, want[i]+int64(random.Uint64()>>shift)-3)
		}
		d := newDeltas(withSlack(append(appendDeltas(nil, want), "rest"...)))
		if rest := d.following(); string(rest.data) != "rest" {
			t.Fatalf("the numbers are followed by %q, %v", rest.data, rest.err)
		}
		for i := range want {
			if got := d.next(); got != want[i] || d.err != nil {
				t.Fatalf("number %d is %d, %v, not %d", i, got, d.err, want[i])
			}
		}
		d.next()
		if d.err == nil {
			t.Fatal("there is a number after the last")
		}
	})
}

// decodePage skips some values of a page, and returns the next few, each as its bytes.
func decodePage(t *testing.T, c *Column, e encoding, stored []byte, skipped, n int) (decoded []string, err error) {
	v := values{source: &source{Set: buffers.Set{Account: vfstest.Account(t)}}}
	defer v.source.Close()
	store := columnar.NewStore(v.source.Account)
	defer store.Close()
	if err = v.open(c, e, withSlack(stored)); err != nil {
		return nil, err
	}
	if err = v.skip(skipped); err != nil {
		return nil, err
	}
	if v.areStrings() {
		decoded = make([]string, n)
		return decoded, v.strings(decoded, store.Scratch())
	}
	data, err := v.fixed(n, make([]uint32, n))
	for value := range slices.Chunk(data, v.width) {
		decoded = append(decoded, string(value))
	}
	return decoded, err
}

// Whatever a page holds, skipping its values and reading them must agree.
func FuzzValues(f *testing.F) {
	encodings := []encoding{plain, runLength, deltaIntegers, deltaLengths, deltaPrefixes, splitBytes}
	lengths := appendDeltas(nil, []int64{3, 1, 2, 3})
	for kind := range uint8(8) {
		f.Add(bytes.Repeat([]byte("\x02\x00\x00\x00ab"), 30), kind, uint8(0), uint8(5))
		f.Add([]byte("\x02\x00\x00\x00\x03\xa5"), kind, uint8(1), uint8(5))
		f.Add(lengths, kind, uint8(2), uint8(1))
		f.Add(slices.Concat(lengths, []byte("abcdefghi")), kind, uint8(3), uint8(1))
		f.Add(slices.Concat(appendDeltas(nil, []int64{0, 2, 1, 0}), lengths, []byte("abcdefghi")), kind, uint8(4), uint8(1))
		f.Add(vfstest.Data(240), kind, uint8(5), uint8(7))
	}
	f.Fuzz(func(t *testing.T, stored []byte, kind, choice, skipped uint8) {
		c, e := &Column{element: element{physical: physical(kind % 8), length: 3}}, encodings[int(choice)%len(encodings)]
		want, readErr := decodePage(t, c, e, stored, 0, int(skipped)+3)
		got, err := decodePage(t, c, e, stored, int(skipped), 3)
		if (err == nil) != (readErr == nil) || err == nil && !slices.Equal(got, want[skipped:]) {
			t.Fatalf("skipping gives %q, %v, and reading %q, %v", got, err, want, readErr)
		}
	})
}

// What the readers of metadata accept, skipping must pass in as many bytes.
func FuzzMetadata(f *testing.F) {
	content := readFile(f, "testdata/deltas.parquet")
	chunk := load(f, "testdata/deltas.parquet").groups[0].chunks[0]
	footerEnd := len(content) - trailerSize
	f.Add(content[footerEnd-int(binary.LittleEndian.Uint32(content[footerEnd:])) : footerEnd])
	for _, e := range []extent{chunk.extent, chunk.columnIndex, chunk.offsetIndex} {
		f.Add(content[e.start:e.end])
	}
	f.Add([]byte(strings.Repeat("\x1c", 1000)))
	f.Fuzz(func(t *testing.T, stored []byte) {
		skipper, footer, header := input{data: stored}, input{data: stored}, input{data: stored}
		skipper.skip(wireStruct, 0)
		_ = new(File).readFooter(&footer)
		readPageHeader(&header)
		for _, in := range []input{footer, header} {
			if in.err == nil && skipper.err == nil && len(in.data) != len(skipper.data) {
				t.Fatalf("reading leaves %d bytes, and skipping %d", len(in.data), len(skipper.data))
			}
		}
		from := &source{Set: buffers.Set{Account: vfstest.Account(t)}, file: scantest.InMemory(stored)}
		defer from.Close()
		whole := extent{0, int64(len(stored))}
		index, _ := from.readColumnIndex(whole)
		c := column{chunk: &columnChunk{extent: extent{0, 1 << 20}, values: 1 << 20, offsetIndex: whole}}
		c.pages.source = from
		_ = c.readLocations()
		if len(index)+len(c.locations) > len(stored) {
			t.Fatalf("%d bytes give %d statistics and %d locations", len(stored), len(index), len(c.locations))
		}
	})
}

// No writer of today packs levels without runs. They begin at the highest bit.
func TestBitPackedLevels(t *testing.T) {
	c := column{conversion: conversion{Column: &Column{element: element{repetition: 1}}}}
	c.pages.header = pageHeader{levels: bitPacked, count: 10}
	in := input{data: withSlack([]byte{0b1100_0001, 0b0100_0000, 'v'})}
	in = c.openLevels(in)
	got := make([]uint32, 10)
	err := c.levels.read(got)
	if err != nil || !slices.Equal(got, []uint32{1, 1, 0, 0, 0, 0, 0, 1, 0, 1}) || string(in.data) != "v" {
		t.Errorf("got %v, %v, and then %q", got, err, in.data)
	}
}
