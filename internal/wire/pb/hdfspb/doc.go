// Package hdfspb holds the messages that a writer exchanges with HDFS's NameNode
// and DataNodes. Fields that are not declared survive a round trip, which is
// how a DataNode's description gets from one server to another whole.
package hdfspb
