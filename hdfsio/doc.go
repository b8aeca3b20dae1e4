// Package hdfsio connects tasks to files, on HDFS and on the local file system.
//
// A container has one [FileSystems]. Its methods [FileSystems.Input] and
// [FileSystems.Output] are the twins of Tez's MRInput and MROutput, which look
// their formats and codecs up in the task's catalog:
//
//	catalog.Add("org.apache.tez.mapreduce.input.MRInput", ipo.NewInput(systems.Input))
//	for class, twin := range hdfsio.Formats() {
//		catalog.Add(class, twin)
//	}
//
// [FileSystems.MultiInput] gives a task several splits, and
// [FileSystems.MultiOutput] lets it name its files.
//
// TezGroupedSplitsInputFormat, LazyOutputFormat and FileOutputCommitter are built
// in, for both of Hadoop's APIs, and need no entry.
package hdfsio
