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
// An erasure-coded file has groups in place of blocks. A group's cells go round its
// k data blocks, and each stripe of k cells has m cells of parity. These inner blocks
// have the group's id plus their index, and one replica each. With RS-3-2:
//
//	index      0        1        2        3       4
//	stripe 0   cell 0   cell 1   cell 2   parity  parity
//	stripe 1   cell 3   ce                parity  parity    as long as cell 3
//
// A file in an encryption zone is AES/CTR from its first byte, with no header. That
// comes before the coding and the checksums.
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
