// Package fetch gets an input's segments from their producers. A [Scheduler]
// takes the input's events, fetches what they announce, checks it, and hands each
// segment once to the input's [Store]. It knows nothing of order or merging.
//
// Segments of this node are read in place, and a small one may come in its
// event. The others come from the shuffle service of their node, many to a
// request:
//
//	GET /mapOutput?job=<job>&dag=<dag>&reduce=<first>[-<last>]&map=<component>,...
//
//	reply  = (count? header+ segment+)*  only tez_shuffle counts, and serves ranges
//	header = component partLength rawLength partition
//
// The component is a Text and the numbers are VInts.
//
// A failed fetch is reported to the AM, which may run the producer again, and is
// retried after a rest, until Tez's rules say to give up.
package fetch
