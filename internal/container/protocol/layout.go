package protocol

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/tezling/tezling/internal/base/writable"
	"github.com/tezling/tezling/internal/wire/amwire"
)

// A layout is a list of words that sums up what a class means to the protocol. It
// leaves out what a compiler chooses, and what a patch may change without harm.
type layout []string

// ordinals is the layout of an enum: javac writes its constants in the source's order.
func ordinals(c *class) (l layout) {
	for _, f := range c.fields {
		if f.flags&enumFlag != 0 {
			l = append(l, f.name)
		}
	}
	return l
}

// fileSystemOrdinals has only those that tezling sends.
func fileSystemOrdinals(c *class) layout {
	l := ordinals(c)
	return l[:min(len(l), len(amwire.FileSystemCounters))]
}

// numbers lists the integer constants whose names end in a suffix.
func numbers(c *class, suffix string) (l layout) {
	for _, f := range c.fields {
		name, ok := strings.CutSuffix(f.name, suffix)
		if name == "" {
			name = suffix
		}
		switch value := writable.NewDecoder(f.value.body); {
		case ok && f.value.tag == tagInt:
			l = append(l, fmt.Sprintf("%s=%d", name, value.Int32()))
		case ok && f.value.tag == tagLong:
			l = append(l, fmt.Sprintf("%s=%d", name, value.Int64()))
		}
	}
	return l
}

// message is the layout of a protobuf message: the names and numbers of its fields.
func message(c *class) layout { return numbers(c, "_FIELD_NUMBER") }

// methods returns the layout that lists the signatures of some public methods.
func methods(names ...string) func(*class) layout {
	return func(c *class) (l layout) {
		for _, m := range c.methods {
			if m.flags&publicFlag != 0 && slices.Contains(names, m.name) {
				l = append(l, m.name+m.descriptor)
			}
		}
		slices.Sort(l)
		return l
	}
}

// service is the layout of the umbilical's interface.
func service(c *class) layout {
	return slices.Concat(numbers(c, "versionID"), methods(amwire.GetTask.Name, amwire.Heartbeat.Name, amwire.CanCommit.Name)(c))
}

// counterGroups is the layout of CounterGroupFactory, which numbers the enums of
// counters in the order in which its constructor names them.
func counterGroups(c *class) layout {
	l := numbers(c, "VERSION")
	for _, m := range c.methods {
		if m.name != "<init>" {
			continue
		}
		for opcode, index := range instructions(m.code) {
			if (opcode == opLdc || opcode == opLdcWide) && c.className(index) != "" {
				return append(l, path.Base(c.className(index))) // tezling sends only the first
			}
		}
	}
	return l
}

// stream is the layout of a Writable: the calls that write and readFields make with
// their stream, and between them the object's fields that they use.
func stream(c *class) layout {
	t := trace{class: c, seen: make(map[string]bool)}
	t.follow("write", "(Ljava/io/DataOutput;)V")
	t.follow("readFields", "(Ljava/io/DataInput;)V")
	return t.steps
}

// trace walks through the methods of one class.
type trace struct {
	*class
	steps layout
	seen  map[string]bool
}

// follow adds the steps of a method, the first time it is met.
func (t *trace) follow(name, descriptor string) {
	if t.seen[name+descriptor] {
		return
	}
	t.seen[name+descriptor] = true
	i := slices.IndexFunc(t.methods, func(m member) bool { return m.name == name && m.descriptor == descriptor })
	if i < 0 {
		return
	}
	t.steps = append(t.steps, name+"{")
	for opcode, index := range instructions(t.methods[i].code) {
		switch {
		case opcode == opGetField, opcode == opPutField:
			_, field, _ := t.reference(index)
			t.steps = append(t.steps, "."+field)
		case opInvokeVirtual <= opcode && opcode <= opInvokeInterface:
			t.call(t.reference(index))
		}
	}
	t.steps = append(t.steps, "}")
}

func (t *trace) call(owner, name, descriptor string) {
	switch {
	case isStream(owner):
		t.steps = append(t.steps, name)
	case isStream(descriptor):
		t.steps = append(t.steps, path.Base(owner)+"."+name)
		if owner == t.name {
			t.follow(name, descriptor)
		}
	}
}

func isStream(types string) bool {
	return strings.Contains(types, "java/io/DataInput") || strings.Contains(types, "java/io/DataOutput")
}
