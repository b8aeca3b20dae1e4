package ipo

// The codes of [Unsupported] for a class that has no twin, by its role.
const (
	ReasonProcessor   = "PROCESSOR"
	ReasonInput       = "INPUT"
	ReasonMergedInput = "MERGED_INPUT"
	ReasonOutput      = "OUTPUT"

	ReasonMapper    = "MAPPER"
	ReasonMapRunner = "MAP_RUNNER"
	ReasonReducer   = "REDUCER"

	ReasonInputFormat  = "INPUT_FORMAT"
	ReasonInputSplit   = "INPUT_SPLIT"
	ReasonOutputFormat = "OUTPUT_FORMAT"
	ReasonCommitter    = "COMMITTER"

	ReasonRecordType    = "RECORD_TYPE"
	ReasonSerialization = "SERIALIZATION"
	ReasonComparator    = "COMPARATOR"
	ReasonPartitioner   = "PARTITIONER"
	ReasonCombiner      = "COMBINER"
	ReasonCodec         = "CODEC"
)

// The codes of [Unsupported] for what a vertex of Hive uses.
const (
	ReasonHiveOperator = "HIVE_OPERATOR" // an operator, or one of its options, has no twin
	ReasonHiveFunction = "HIVE_FUNCTION" // a function has none for its arguments
	ReasonHiveType     = "HIVE_TYPE"     // a type has none
	ReasonHivePlan     = "HIVE_PLAN"     // the hook could not export the plan, or Go cannot use what it exported
)

// The other reasons for which a task or a container goes to the JVM.
const (
	ReasonFileSystem      = "FILE_SYSTEM"      // a path, or a setting of its file system, needs Java
	ReasonMemoryAllocator = "MEMORY_ALLOCATOR" // the allocator is not Tez's weighted one
	ReasonSetting         = "SETTING"          // Go does not reproduce a setting's effect
	ReasonError           = "ERROR"            // the task could not be examined
	ReasonDisabled        = "DISABLED"         // tezling.enabled is false
	ReasonListedVertex    = "LISTED_VERTEX"    // tezling.jvm.vertices names the vertex
	ReasonLaterAttempt    = "LATER_ATTEMPT"    // the attempt is beyond tezling.max.native.attempts
	ReasonLastAttempt     = "LAST_ATTEMPT"     // earlier attempts failed, and this may be the last
	ReasonReusedContainer = "REUSED_CONTAINER" // an earlier task has made the container a JVM
	ReasonTezVersion      = "TEZ_VERSION"      // Tez's protocol is not known
	ReasonStartUp         = "START_UP"         // the container could not start in Go
	ReasonBinary          = "BINARY"           // no binary runs on the node
)
