// Package table reads and writes Go structs as the rows of Parquet, ORC, CSV and JSON files, in
// directories that may be partitioned as Hive's are.
//
//	client:  Survey lists the files, and holds their columns against the struct
//	AM:      cuts them into splits by bytes, as it would text; commits the output
//	task:    split ─▶ Reader ─▶ struct ─▶ processor ─▶ struct ─▶ Sink ─▶ packed rows ─▶ vectors ─▶ file
//
// Reflection describes a struct once, as a [shape]. Values are then reached by their offsets.
package table
