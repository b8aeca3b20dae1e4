package columnar

import (
	"sync/atomic"
	"unsafe"

	"github.com/tezling/tezling/internal/base/memory"
)

// Store gives out the vectors and the scratch space of one reader or one query, and counts them in
// the ledger until it is closed. Each thing that it gives out belongs to one goroutine at a time.
type Store struct {
	account *memory.Account
	noted   atomic.Int64
}

// NewStore returns a store that must be closed.
func NewStore(account *memory.Account) *Store { return &Store{account: account} }

// Account returns the account that pays for the store.
func (s *Store) Account() *memory.Account { return s.account }

// Close takes all that the store gave out off the ledger.
func (s *Store) Close() { s.note(-s.noted.Load()) }

func (s *Store) note(bytes int64) {
	s.account.Note(memory.Vectors, bytes)
	s.noted.Add(bytes)
}

// Slice returns [BatchSize] elements, counted in a store.
func Slice[T any](s *Store) []T {
	var element T
	s.note(BatchSize * int64(unsafe.Sizeof(element)))
	return make([]T, BatchSize)
}

// Vector returns a new vector. A producer makes its vectors once, and fills them for every batch.
func (s *Store) Vector(t Type) *Vector {
	v := &Vector{Type: t, Nulls: Slice[bool](s)}
	switch t.Kind.Layout() {
	case InInts:
		v.Ints = Slice[int64](s)
	case InWide:
		v.Ints, v.High = Slice[int64](s), Slice[int64](s)
	case InFloats:
		v.Floats = Slice[float64](s)
	case InStrings:
		v.Strings, v.Codes = Slice[string](s), Slice[uint32](s)
	}
	return v
}

// Scratch holds the bytes of the strings that are made for one batch.
type Scratch struct {
	store *Store
	block []byte
	spent int64 // the size of earlier blocks, into which strings of this batch still point
}

const firstScratch = 4 << 10

// Scratch returns an empty scratch space.
func (s *Store) Scratch() *Scratch { return &Scratch{store: s} }

// Reset begins a new batch, whose strings overwrite those of the last.
func (s *Scratch) Reset() {
	if s.spent > 0 {
		s.store.note(-s.spent)
	}
	s.block, s.spent = s.block[:0], 0
}

// Take returns n bytes of any content, or an error if the ledger has no room for them.
func (s *Scratch) Take(n int) ([]byte, error) {
	if n > cap(s.block)-len(s.block) {
		err := s.grow(n)
		if err != nil {
			return nil, err
		}
	}
	start := len(s.block)
	s.block = s.block[:start+n]
	return s.block[start : start+n : start+n], nil
}

func (s *Scratch) grow(n int) error {
	size := max(n, 2*cap(s.block), firstScratch)
	err := s.store.account.Fits(memory.Vectors, int64(size))
	if err != nil {
		return err
	}
	s.store.note(int64(size))
	s.spent += int64(cap(s.block))
	s.block = make([]byte, 0, size)
	return nil
}

// Copy returns a string that lasts until [Scratch.Reset].
func (s *Scratch) Copy(text string) (string, error) {
	room, err := s.Take(len(text))
	copy(room, text)
	return Borrow(room), err
}

// Borrow returns bytes as a string without copying them. It lasts only while they stay as they are.
func Borrow(b []byte) string { return unsafe.String(unsafe.SliceData(b), len(b)) }

// Bytes returns a string's bytes without copying them. They must not be changed.
func Bytes(s string) []byte { return unsafe.Slice(unsafe.StringData(s), len(s)) }
