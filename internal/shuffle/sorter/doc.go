// Package sorter collects the records of an ordered output in memory and hands
// them on in sorted runs. Equal keys come in no set order, as in Tez.
//
// A buffer is one block outside Go's heap, filled from both ends:
//
//	| index or table →        free        ← records and chunks |
//
// It starts with a hash table of the distinct keys, so that a repeated key is
// stored, partitioned and sorted once. Further values of a key are counted while
// they equal the first, and otherwise go to a chain of chunks, in the form that
// IFile gives to repeats. A run gives all of them back, as a segment or as groups.
//
// When keys turn out to be distinct, the table is turned into the index and
// later records get an entry each. Entries hold eight bytes of the key, which a
// radix sort orders; keys are read again only where those bytes tie.
//
// Records that come in batches are not hashed. A record there may have a tail: the
// values of the neighbours that share its key.
//
// In the block, with numbers in the machine's order:
//
//	record = keyLength(1) valueLength(1) key value
//	       | FF keyLength(4) valueLength(4) key value
//	group  = copies(4) firstTrailer(4) record
//	chunk  = (VInt length, value)* unused start(4) end(4) nextTrailer(4)
//	tail   = size(2) (length(1) value)+
package sorter
