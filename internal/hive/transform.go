package hive

import (
	"bytes"
	"errors"
	"fmt"

	"github.com/tezling/tezling/internal/base/memory"
	"github.com/tezling/tezling/internal/base/subprocess"
	"github.com/tezling/tezling/internal/columnar"
	"github.com/tezling/tezling/internal/columnar/text"
	"github.com/tezling/tezling/internal/hive/plan"
	"github.com/tezling/tezling/internal/sql/exec"
	"github.com/tezling/tezling/internal/sql/hold"
	"github.com/tezling/tezling/internal/wire/pb/hivepb"
)

// unreadSlack is what fits in Java's buffers and a pipe of the usual size. A command that leaves more
// unread fails a Java task with a broken pipe.
const unreadSlack = 80 << 10

// transform is the twin of ScriptOperator. As in Hive, the command is started by the first row.
type transform struct {
	script
	printer text.Printer
	format  text.Format
	fields  []columnar.Field
	next    exec.Operator

	filter  *subprocess.Filter
	vectors []*columnar.Vector
	input   []byte
	lines   outputLines
	scanner *text.Scanner
	batch   columnar.Batch
	enough  bool
}

func (t *task) transform(operator *hivepb.Operator, exported *hivepb.Transform, input []columnar.Type) (exec.Operator, error) {
	x := &transform{script: script{task: t, id: operator.GetId(), line: exported.GetCommand()}}
	var err error
	x.printer, err = t.newPrinter(exported.GetToCommand(), input)
	if err != nil {
		return nil, err
	}
	x.printer.NestedAsJSON = exported.GetNestedAsJson()
	x.format, err = delimited(exported.GetFromCommand())
	if err != nil {
		return nil, err
	}
	x.format.ByRows = true
	types, err := plan.Types(exported.GetTypes())
	for i := 0; i < len(types) && err == nil; i++ {
		x.fields = append(x.fields, columnar.Field{Name: fmt.Sprint(i + 1), Position: i, Type: types[i]})
		x.batch.Columns = append(x.batch.Columns, new(columnar.Lazy))
		err = x.format.Check(x.fields[i])
	}
	if err != nil {
		return nil, err
	}
	t.count("SERIALIZE_ERRORS", new(int64))
	t.count("DESERIALIZE_ERRORS", new(int64))
	x.next, err = t.children(operator, types)
	return x, err
}

func (x *transform) start() error {
	account := x.Store.Account()
	buffer, err := account.Alloc(memory.Pipes, subprocess.BufferSize)
	if err != nil {
		return err
	}
	x.AtClose(buffer.Free)
	x.lines.alloc = hold.From(account, memory.Pipes)
	x.AtClose(x.lines.held.Free)
	x.scanner, err = text.NewScanner(&x.lines, x.format, x.fields, account)
	if err != nil {
		return err
	}
	x.AtClose(x.scanner.Close)
	x.filter, err = x.startFilter(buffer.B)
	if err == nil {
		x.AtClose(x.filter.Close)
	}
	return err
}

func (x *transform) Push(batch *columnar.Batch) error {
	if x.filter == nil {
		err := x.start()
		if err != nil {
			return err
		}
	}
	x.vectors = x.vectors[:0]
	for i := range batch.Columns {
		x.vectors = append(x.vectors, batch.Vector(i))
	}
	for _, row := range batch.Rows {
		x.input = append(x.printer.AppendRow(x.input, x.vectors, row), '\n')
		if len(x.input) < subprocess.BufferSize {
			continue
		}
		err := x.feed()
		if err != nil {
			return err
		}
		if x.enough || x.filter.Unwritten() > unreadSlack {
			return exec.ErrEnough
		}
	}
	return nil
}

func (x *transform) feed() error {
	input := x.input
	x.input = x.input[:0]
	return x.filter.Feed(input, x.take)
}

// take passes on the lines that some output completes.
func (x *transform) take(output []byte) error {
	if x.enough {
		return x.tick()
	}
	err := x.lines.add(output)
	if err != nil {
		return x.failure(fmt.Sprintf("wrote a line that is too long: %v", err))
	}
	x.scanner.Resume()
	for {
		n, err := x.scanner.Next()
		if n == 0 || err != nil {
			return errors.Join(err, x.tick())
		}
		x.batch.Rows = columnar.FirstRows(n)
		for i, column := range x.batch.Columns {
			column.Filled, err = x.scanner.Column(i, x.batch.Rows)
			if err != nil {
				return err
			}
		}
		err = x.next.Push(&x.batch)
		if errors.Is(err, exec.ErrEnough) {
			x.enough = true
			return nil
		}
		if err != nil {
			return err
		}
	}
}

func (x *transform) Finish() error {
	if x.filter != nil {
		err := x.finishCommand()
		if err != nil {
			return err
		}
	}
	return x.next.Finish()
}

func (x *transform) finishCommand() error {
	err := x.feed()
	if err != nil {
		return err
	}
	state, unread, err := x.filter.Finish(x.take)
	switch {
	case err != nil:
		return err
	case !state.Success():
		return x.failure(subprocess.Ending(state))
	case unread > unreadSlack && !x.enough && !x.settings.Bool(partialConsumption, false):
		return x.failure("exited before it had read all its input. To allow that, set " + partialConsumption + "=true")
	}
	x.lines.ended = true
	return x.take(nil)
}

const partialConsumption = "hive.exec.script.allow.partial.consumption"

func (*transform) Conditions() []columnar.Condition { return nil }

// outputLines splits what a command has written so far at LF, CRLF and CR.
type outputLines struct {
	alloc    hold.Alloc
	held     hold.Array[byte]
	start    int // of the next line
	searched int // how many bytes of that line are known to hold no line end
	ended    bool
}

func (l *outputLines) add(output []byte) error {
	if l.start > 0 {
		l.held.Items = l.held.Items[:copy(l.held.Items, l.held.Items[l.start:])]
		l.start = 0
	}
	room, err := l.held.Extend(l.alloc, len(output))
	copy(room, output)
	return err
}

func (l *outputLines) Next() (line []byte, ok bool) {
	rest := l.held.Items[l.start:]
	end := bytes.IndexAny(rest[l.searched:], "\r\n")
	if end < 0 && !l.ended {
		l.searched = len(rest)
		return nil, false
	}
	if end < 0 {
		l.start, l.searched = len(l.held.Items), 0
		return rest, len(rest) > 0
	}
	end += l.searched
	if string(rest[end:]) == "\r" && !l.ended {
		l.searched = end
		return nil, false
	}
	l.start, l.searched = l.start+end+1, 0
	if bytes.HasPrefix(rest[end:], []byte("\r\n")) {
		l.start++
	}
	return rest[:end], true
}

func (*outputLines) Err() error { return nil }
