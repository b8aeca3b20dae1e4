// Package writable reads and writes Hadoop's Writable encodings, and knows the
// hash, order and text form of the stock key and value classes. Everything that
// touches Hadoop's bytes uses it.
//
// Fixed-width numbers are big-endian. The other primitives are
//
//	VInt   one byte for -112..127; else a marker, then n big-endian bytes:
//	       -112-n for a positive value, -120-n for the complement of a negative one
//	Text   VInt length, then the bytes
//	UTF    uint16 length, then Java's modified UTF-8
package writable
