package table

import (
	"errors"
	"fmt"

	"github.com/tezling/tezling/child/ipo"
)

// refusal is a fault of the data, which another attempt would meet again.
type refusal string

func refusef(format string, args ...any) error { return refusal(fmt.Sprintf(format, args...)) }

func (r refusal) Error() string      { return string(r) }
func (refusal) Is(target error) bool { return target == ipo.ErrFatal }

var errNoValue = errors.New("there is no value; to allow that, make the field a pointer")

// BadRow is a row that does not fit its struct, in a file that can be read further.
type BadRow struct {
	File    string
	Offset  int64
	Line    int64
	Column  string
	Problem string
	Text    string
}

// rowError is a [BadRow] whose file is still to be named.
type rowError struct {
	BadRow
	unit string // what Line counts
}

func (e *rowError) Error() string {
	if e.Column == "" {
		return fmt.Sprintf("%s %d: %s", e.unit, e.Line, e.Problem)
	}
	return fmt.Sprintf("%s %d, column %s: %s", e.unit, e.Line, e.Column, e.Problem)
}

func (*rowError) Is(target error) bool { return target == ipo.ErrFatal }
