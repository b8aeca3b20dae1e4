package splits

import (
	"google.golang.org/protobuf/proto"

	"github.com/tezling/tezling/internal/base/writable"
	"github.com/tezling/tezling/internal/wire/pb/tezpb"
)

// EncodeFile returns the MRSplitProto of a file split of a class.
func EncodeFile(class string, r Range) ([]byte, error) {
	return proto.Marshal(&tezpb.MRSplit{SplitClassName: &class, SplitBytes: appendFile(nil, r)})
}

// EncodeGroup returns the MRSplitProto of a group of file splits, which names no hosts.
func EncodeGroup(class, format, memberClass string, members []Range) ([]byte, error) {
	b := writable.AppendText(nil, format)
	b = writable.AppendText(b, memberClass)
	b = writable.AppendInt32(b, int32(len(members)))
	var length int64
	for _, r := range members {
		b = appendFile(b, r)
		length += r.Length
	}
	const hosts = 0
	b = writable.AppendInt64(b, length)
	b = writable.AppendInt32(b, hosts)
	return proto.Marshal(&tezpb.MRSplit{SplitClassName: &class, SplitBytes: b})
}

func appendFile(b []byte, r Range) []byte {
	b = writable.AppendText(b, r.Path)
	b = writable.AppendInt64(b, r.Start)
	return writable.AppendInt64(b, r.Length)
}
