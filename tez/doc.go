// Package tez is for writing, testing and running Apache Tez jobs in Go, with no
// JVM on the client or in any task.
//
// A job is one program. Its [Processor] types hold the logic, and their fields
// ([In], [Groups], [SortedGroups], [Table], [Out]) declare typed inputs and
// outputs. Its main function calls [Init], builds a [DAG] by connecting those
// fields, and passes it to [Run]. With the option [Local] the DAG runs in this
// process, on local files. Without it, the program is copied to the cluster, where
// a stock Tez AM starts it as the container of every task.
//
// Fields are connected by these functions, whose types the compiler checks:
//
//	edges    Ordered, Unordered, Broadcast, OneToOne
//	sources  ReadText, ReadCSV, ReadJSON, ReadParquet, ReadORC, ReadSequenceFiles, ReadSplits, ReadFrom
//	sinks    WriteText, WriteCSV, WriteJSON, WriteParquet, WriteORC, WriteSequenceFiles, WriteTo
//
// [DAG.Conditional] lets a DAG choose among branches at run time. A [Session] runs
// several DAGs on the same containers.
package tez
