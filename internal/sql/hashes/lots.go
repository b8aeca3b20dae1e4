package hashes

const (
	lotsSeed       = 12345
	lotsMultiplier = 0x5DEECE66D
	lotsIncrement  = 11
)

// Lots are the hashes of rows that may go to any reducer: java.util.Random with Hive's seed. Drawing
// the same ones lets an attempt in one runtime replace part of the output of an attempt in the other.
type Lots struct{ state uint64 }

// NewLots returns a task's first lot.
func NewLots() Lots { return Lots{lotsSeed ^ lotsMultiplier} }

// Next draws a lot.
func (l *Lots) Next() int32 {
	l.state = l.state*lotsMultiplier + lotsIncrement
	return int32(l.state >> 16)
}
