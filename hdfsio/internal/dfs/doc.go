// Package dfs is the HDFS client behind hdfsio's hdfs: paths.
//
// Each NameNode gets one connection, which [Pool] owns. Stats, listings and
// reads go through github.com/colinmarc/hdfs, whose calls are relayed over that
// connection. Changes to the namespace and all writing are done here.
//
// A block is written to a pipeline of DataNodes, of which the client talks to
// the first. Numbers are big-endian, and messages follow their varint length:
//
//	client    int16 28 | opcode | OpWriteBlock
//	DataNode  OpResponse
//	client    int32 4+len(sums)+len(data) | int16 25 | header | sums | data ...
//	DataNode  an acknowledgement for each packet, with a status for each node
//
// The header is a protobuf message of fixed size: the data's offset in the
// block, a sequence number, whether the packet is the block's last, and the
// data's length. The last packet is empty, and so is a heartbeat, whose number
// is -1. There is a CRC of four bytes for each chunk of data.
package dfs
