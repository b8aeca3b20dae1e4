// Package shuffle holds the inputs and outputs that carry records along the
// edges of a DAG. Their files and events are those of Tez's runtime library, so
// either end of an edge may be a JVM. The table of stock classes registers the
// methods of a [Service] as their twins.
//
// An output leaves two files in the container's local directories, where the
// node's shuffle service finds them:
//
//	output/<path component>/file.out        one IFile segment per partition
//	output/<path component>/file.out.index  where each segment is
//
// Tez's own shuffle service expects them under dag_<number>/. The path
// component, which an event brings to the consumers, is the output's unique id,
// followed by _<spill> if spills are served unmerged.
//
// An unordered output with one small partition leaves none: its event has the data.
//
// The work is done in the sub-packages: sorter orders records, ifile reads and
// writes segments, merge joins them, fetch gets them from other nodes, disk
// places the files, and keyfield orders and hashes keys by their fields.
package shuffle
