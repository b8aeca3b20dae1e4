package amwire

import "context"

// Server is an AM in the container's own process. It takes a call and returns the
// reply, in the bytes that they would have on a connection.
type Server func(ctx context.Context, call []byte) ([]byte, error)

type serverKey struct{}

// WithServer returns a context under which umbilical.Dial reaches s, and not the
// network.
func WithServer(ctx context.Context, s Server) context.Context {
	return context.WithValue(ctx, serverKey{}, s)
}

// ServerFrom returns the server of [WithServer], or nil.
func ServerFrom(ctx context.Context) Server {
	s, _ := ctx.Value(serverKey{}).(Server)
	return s
}
