// Package mrio holds the twins of Tez's MRInput and MROutput, which connect tasks to
// files. They look their splits, formats and codecs up in the task's catalog.
//
// The work is done in the sub-packages: splits decodes what a task is to read, formats
// turns files into records and back, on lines and seqfile, and commit publishes
// an attempt's files.
package mrio
