// Package dfs is the HDFS client behind hdfs: paths.
//
// Each name service gets one connection, which [Pool] owns. It leads to the
// active NameNode, and is logged in with the service's token if there is one. Any
// call may be repeated, as its ids let the NameNode's retry cache recognize it.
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
//
// A block is read from one DataNode, in packets of the same kind:
//
//	client    int16 28 | opcode | OpReadBlock
//	DataNode  OpResponse, then packets, of which the last is empty
//	client    an OpResponse with CHECKSUM_OK
//
// On a protected connection, a DIGEST-MD5 login comes first. It uses the block's
// token, or the NameNode's key under dfs.encrypt.data.transfer:
//
//	client    0xdeadbeef | an empty Handshake
//	DataNode  the challenge
//	client    the response, and perhaps a wish for AES
//	DataNode  its proof, and perhaps AES keys
//
// All that follows is plain, or AES/CTR, or SASL messages after an int32 length.
package dfs
