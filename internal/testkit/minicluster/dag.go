package minicluster

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
)

// Counter groups, as the AM's log names them.
const (
	DAGCounters     = "org.apache.tez.common.counters.DAGCounter"
	TaskCounters    = "org.apache.tez.common.counters.TaskCounter"
	TezlingCounters = "tezling"
)

// Succeeded is the status of a DAG that did.
const Succeeded = "SUCCEEDED"

// DAG is the AM's account of a finished DAG.
type DAG struct {
	Number      int // from 1, within its application
	Time        time.Duration
	Status      string // SUCCEEDED, FAILED, KILLED or ERROR
	Diagnostics string
	Counters    map[string]map[string]int64 // by group, then by name
	Revoked     int64                       // attempts that succeeded, and then lost their output
	Preempted   int64                       // attempts that the AM killed to make room for others
	Containers  []string                    // where each attempt started
	Vertices    []string                    // what each attempt belongs to
}

// Diagnostics may run over many lines.
var dagFinished = regexp.MustCompile(
	`\[Event:DAG_FINISHED\]: dagId=dag_\d+_\d+_(\d+), .*?timeTaken=(-?\d+), status=(\w+), diagnostics=((?s).*?), counters=(.*)`)

var attemptStarted = regexp.MustCompile(`\[Event:TASK_ATTEMPT_STARTED\]: vertexName=(.*?), taskAttemptId=attempt_\d+_\d+_(\d+)_\w+, .*?containerId=(\w+)`)

func parseDAGs(amLog string) []DAG {
	var dags []DAG
	revoked, preempted := countLost(amLog)
	containers, vertices := make(map[string][]string), make(map[string][]string)
	for _, m := range attemptStarted.FindAllStringSubmatch(amLog, -1) {
		containers[m[2]] = append(containers[m[2]], m[3])
		vertices[m[2]] = append(vertices[m[2]], m[1])
	}
	for _, m := range dagFinished.FindAllStringSubmatch(amLog, -1) {
		number, _ := strconv.Atoi(m[1])
		elapsed, _ := time.ParseDuration(m[2] + "ms")
		dags = append(dags, DAG{number, elapsed, m[3], m[4], parseCounters(m[5]), revoked[m[1]], preempted[m[1]], containers[m[1]], vertices[m[1]]})
	}
	slices.SortFunc(dags, func(a, b DAG) int { return cmp.Compare(a.Number, b.Number) })
	return dags
}

var attemptFinished = regexp.MustCompile(`\[Event:TASK_ATTEMPT_FINISHED\]: .*?taskAttemptId=(attempt_\d+_\d+_(\d+)_\w+), .*?status=(\w+)(?:, errorEnum=(\w+))?`)

// countLost counts, by DAG number, the attempts that ended again after a success, and those that the AM preempted.
func countLost(amLog string) (revoked, preempted map[string]int64) {
	revoked, preempted = make(map[string]int64), make(map[string]int64)
	succeeded := make(map[string]bool)
	for _, m := range attemptFinished.FindAllStringSubmatch(amLog, -1) {
		attempt, dag, ok, cause := m[1], m[2], m[3] == Succeeded, m[4]
		if succeeded[attempt] && !ok {
			revoked[dag]++
		}
		if cause == "INTERNAL_PREEMPTION" {
			preempted[dag]++
		}
		succeeded[attempt] = ok
	}
	return revoked, preempted
}

// parseCounters reads a list in which each group's name is followed by its
// counters, as name=value.
func parseCounters(list string) map[string]map[string]int64 {
	counters := make(map[string]map[string]int64)
	var group string
	for item := range strings.SplitSeq(list, ", ") {
		name, digits, _ := strings.Cut(item, "=")
		value, err := strconv.ParseInt(digits, 10, 64)
		if err != nil {
			group = item
			continue
		}
		if counters[group] == nil {
			counters[group] = make(map[string]int64)
		}
		counters[group][name] = value
	}
	return counters
}
