// Package ipo holds the contracts between the container and the three parts of
// a Tez task: its inputs, its processor and its outputs. Implement them to add
// a part of your own, and register it in a [Catalog].
//
// # Life of an attempt
//
// The container constructs every part first. A constructor only reads its
// [Context]: it has no side effect, so that a task for which one of them
// returns an [*Unsupported] error can still be given to the JVM. Then come
//
//	Inspect  the last chance to hand over, still with no side effect
//	Init     all parts, in parallel; each asks for memory once
//	Start    inputs at once, outputs when the processor wants them
//	Run      the processor, which reads, writes and commits
//	Close    inputs, then outputs, then the processor
//
// When an attempt ends early, its context.Context is cancelled. Run must then
// return promptly, after which inputs are closed and outputs aborted.
//
// # Records
//
// Keys and values are byte slices in the serialized form of their Hadoop
// Writable class: a Text includes its length prefix. A slice that a reader
// returns is borrowed until the reader's next step, and a writer has copied its
// arguments when it returns.
package ipo
