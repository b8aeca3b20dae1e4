package amwire

import (
	"github.com/tezling/tezling/internal/base/writable"
	"github.com/tezling/tezling/security"
)

// resource has the fields of an umbilical.Resource.
type resource = struct {
	Name, URI     string
	Size, ModTime int64
}

// AppendTaskExtras appends what follows the specification in a ContainerTask.
// The credentials are nil if they have not changed.
func AppendTaskExtras[R ~resource](b []byte, resources []R, credentials *security.Credentials) []byte {
	b = AppendList(b, resources, func(b []byte, item R) []byte {
		r := resource(item)
		return writable.AppendInt64(writable.AppendInt64(writable.AppendUTF(writable.AppendUTF(b, r.Name), r.URI), r.Size), r.ModTime)
	})
	b = writable.AppendBool(b, credentials != nil)
	if credentials == nil {
		return b
	}
	body, _ := credentials.MarshalBinary() // never fails
	return append(writable.AppendBool(b, true), body...)
}
