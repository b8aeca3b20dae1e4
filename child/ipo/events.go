package ipo

// Event is a message between a part of a task and the AM: one of the types
// below, passed by value.
type Event interface{ event() }

// DataMovement tells a consumer where one physical output is. An output sets
// SourceIndex and Payload; the AM fills in the rest for the input.
type DataMovement struct {
	SourceIndex int // the producer's physical output
	TargetIndex int // the consumer's physical input
	Version     int // the producer's attempt number
	Payload     []byte
}

// CompositeDataMovement stands for Count [DataMovement] events with one payload.
// The k-th has the indexes SourceIndex+k and TargetIndex+k.
type CompositeDataMovement struct {
	SourceIndex int
	TargetIndex int
	Count       int
	Version     int
	Payload     []byte
}

// InputReadError is sent by an input to blame the producer of a physical input.
type InputReadError struct {
	TargetIndex int
	Version     int
	Diagnostics string
	LocalFetch  bool   // the data is on this node and could not be read
	SourceDisk  bool   // the producer's node reported a disk error
	Host        string // the consumer's node
}

// InputFailed tells an input that a producer's attempt is obsolete.
type InputFailed struct {
	TargetIndex int
	Version     int
}

// InputData gives a root input its share of the source, such as a split.
type InputData struct {
	SourceIndex int
	TargetIndex int
	Payload     []byte
	Path        string // if set, the payload is in this file instead
}

// VertexManager is sent to the manager of any vertex of the DAG.
type VertexManager struct {
	Vertex  string
	Payload []byte
}

// InputInitializer is sent to the initializer of a root input.
type InputInitializer struct {
	Vertex  string
	Input   string
	Payload []byte
}

// CustomProcessor is sent by a vertex manager to a processor.
type CustomProcessor struct {
	Version int
	Payload []byte
}

func (DataMovement) event()          {}
func (CompositeDataMovement) event() {}
func (InputReadError) event()        {}
func (InputFailed) event()           {}
func (InputData) event()             {}
func (VertexManager) event()         {}
func (InputInitializer) event()      {}
func (CustomProcessor) event()       {}
