// Package hdfsio connects tasks to files, on HDFS, ViewFS, S3 and the local file system.
//
// A container has one [FileSystems]. Its methods [FileSystems.Input] and
// [FileSystems.Output] are the twins of Tez's MRInput and MROutput, which look
// their formats, codecs and record types up in the task's catalog. Package catalog
// returns one that has them all:
//
//	twins := catalog.Stock(systems, catalog.Shuffle{Token: token, Port: port})
//
// [FileSystems.MultiInput] gives a task several splits, and
// [FileSystems.MultiOutput] lets it name its files.
//
// TezGroupedSplitsInputFormat, LazyOutputFormat and FileOutputCommitter are built
// in, for both of Hadoop's APIs, and need no entry.
package hdfsio
