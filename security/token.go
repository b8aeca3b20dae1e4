package security

import (
	"fmt"
	"io"
	"log/slog"
)

// Token is a Hadoop delegation, block or job token. Printing or logging one
// shows only its kind and service.
type Token struct {
	Identifier []byte
	Password   []byte `json:"-"`
	Kind       string // such as HDFS_DELEGATION_TOKEN
	Service    string // such as 10.0.0.1:8020
}

// String names the token without giving it away.
func (t Token) String() string { return fmt.Sprintf("%s token for %s", t.Kind, t.Service) }

// Format implements [fmt.Formatter], so that no verb prints the fields.
func (t Token) Format(f fmt.State, _ rune) { _, _ = io.WriteString(f, t.String()) }

// LogValue implements [slog.LogValuer].
func (t Token) LogValue() slog.Value { return slog.StringValue(t.String()) }
