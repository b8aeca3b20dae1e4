package protocol

import (
	_ "embed"
	"fmt"
	"path"
	"slices"
	"strings"
)

// A part is a class on which tezling and Tez must agree.
type part struct {
	module string
	class  string // relative to tezPackage
	layout func(*class) layout
}

const (
	tezPackage   = "org/apache/tez/"
	events       = "runtime/api/events/EventProtos$"
	systemEvents = "runtime/internals/api/events/SystemEventProtos$"
	payloads     = "runtime/library/shuffle/impl/ShuffleUserPayloads$"
)

var parts = []part{
	// Calls and their results.
	{internals, "common/TezTaskUmbilicalProtocol", service},
	{internals, "common/ContainerContext", stream},
	{internals, "common/ContainerTask", stream},
	{internals, "runtime/api/impl/TezHeartbeatRequest", stream},
	{internals, "runtime/api/impl/TezHeartbeatResponse", stream},

	// A task.
	{internals, "common/TezLocalResource", stream},
	{internals, "runtime/api/impl/TaskSpec", stream},
	{internals, "runtime/api/impl/InputSpec", stream},
	{internals, "runtime/api/impl/OutputSpec", stream},
	{internals, "runtime/api/impl/GroupInputSpec", stream},
	{api, "dag/api/EntityDescriptor", stream},
	{api, "dag/api/InputDescriptor", stream},
	{api, "dag/api/OutputDescriptor", stream},
	{api, "dag/api/ProcessorDescriptor", stream},
	{common, "dag/records/TezID", stream},
	{common, "dag/records/TezDAGID", stream},
	{common, "dag/records/TezVertexID", stream},
	{common, "dag/records/TezTaskID", stream},
	{common, "dag/records/TezTaskAttemptID", stream},

	// Its status.
	{internals, "runtime/api/events/TaskStatusUpdateEvent", stream},
	{internals, "runtime/api/impl/TaskStatistics", stream},
	{internals, "runtime/api/impl/IOStatistics", stream},
	{api, "common/counters/TezCounters", stream},
	{api, "common/counters/AbstractCounters", stream},
	{api, "common/counters/AbstractCounters$GroupType", ordinals},
	{api, "common/counters/AbstractCounterGroup", stream},
	{api, "common/counters/CounterGroupFactory", counterGroups},
	{api, "common/counters/FrameworkCounterGroup", stream},
	{api, "common/counters/FileSystemCounterGroup", stream},
	{api, "common/counters/FileSystemCounter", fileSystemOrdinals},
	{api, "common/counters/GenericCounter", stream},

	// Events.
	{internals, "runtime/api/impl/TezEvent", stream},
	{internals, "runtime/api/impl/EventType", ordinals},
	{internals, "runtime/api/impl/EventMetaData", stream},
	{internals, "runtime/api/impl/EventMetaData$EventProducerConsumerType", ordinals},
	{internals, systemEvents + "TaskAttemptCompletedEventProto", message},
	{internals, systemEvents + "TaskAttemptFailedEventProto", message},
	{internals, systemEvents + "TaskAttemptKilledEventProto", message},
	{api, events + "CompositeEventProto", message},
	{api, events + "CompositeRoutedDataMovementEventProto", message},
	{api, events + "CustomProcessorEventProto", message},
	{api, events + "DataMovementEventProto", message},
	{api, events + "InputFailedEventProto", message},
	{api, events + "InputReadErrorEventProto", message},
	{api, events + "RootInputDataInformationEventProto", message},
	{api, events + "RootInputInitializerEventProto", message},
	{api, events + "VertexManagerEventProto", message},

	// What the events of stock inputs and outputs carry.
	{library, payloads + "DataMovementEventPayloadProto", message},
	{library, payloads + "DataProto", message},
	{library, payloads + "VertexManagerEventPayloadProto", message},
	{mapReduce, "mapreduce/protos/MRRuntimeProtos$MRSplitProto", message},
	{mapReduce, "../hadoop/mapred/split/TezGroupedSplit", stream},
	{mapReduce, "../hadoop/mapreduce/split/TezGroupedSplit", stream},

	// What the shim calls to run a task that is handed over.
	{internals, "runtime/task/TezChild", methods("newTezChild", "run")},
	{common, "common/TezUtilsInternal", methods("addUserSpecifiedTezConfiguration", "readUserSpecifiedTezConfiguration")},
	{api, "common/TezCommonUtils", methods("getSystemPropertiesToLog", "getTrimmedStrings")},
}

func (p part) path() string { return path.Join(tezPackage, p.class) }

// knownLayouts has a line for each layout that a class has in any Apache release that
// tezling supports. They differ only in ways that tezling handles without knowing the
// release, so a build may mix them. TestKnownLayouts, in test/versions, writes the file.
//
//go:embed layouts.txt
var knownLayouts string

// knownChecksums lists the class files of those releases. Such a file has a known
// layout and need not be unpacked, which is most of the work at a container's start.
//
//go:embed checksums.txt
var knownChecksums string

// checksum returns an entry's line in [knownChecksums].
func (p part) checksum(e entry) string {
	return fmt.Sprintf("%s %08x %d\n", path.Base(p.class), e.CRC32, e.UncompressedSize64)
}

// line returns a layout as it is in [knownLayouts].
func (p part) line(l layout) string {
	return strings.Join(slices.Concat(layout{p.path()}, l), " ") + "\n"
}

// check says where a layout departs from the closest of the known ones.
func (p part) check(l layout) error {
	var closest layout
	shared, name := 0, p.path()
	for line := range strings.Lines(knownLayouts) {
		if class, _, _ := strings.Cut(strings.TrimSpace(line), " "); class != name {
			continue
		}
		known := layout(strings.Fields(line)[1:])
		if slices.Equal(known, l) {
			return nil
		}
		if n := commonStart(known, l); n >= shared {
			closest, shared = known, n
		}
	}
	return fmt.Errorf("%s has %s where Apache's has %s", path.Base(p.class), excerpt(l[shared:]), excerpt(closest[shared:]))
}

func commonStart(a, b layout) (n int) {
	for n < min(len(a), len(b)) && a[n] == b[n] {
		n++
	}
	return n
}

func excerpt(l layout) string {
	if len(l) == 0 {
		return "nothing more"
	}
	return fmt.Sprintf("%.400q", strings.Join(l[:min(len(l), 3)], " "))
}
