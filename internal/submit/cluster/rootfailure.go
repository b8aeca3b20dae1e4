package cluster

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/tezling/tezling/internal/site/sites"
	"github.com/tezling/tezling/internal/submit/plan"
	"github.com/tezling/tezling/internal/wire/pb/dagpb"
)

// The AM tells of a failure only in prose, with each level's list in brackets:
//
//	DAG:    Vertex failed, vertexName=V, vertexId=vertex_1_0001_1_00, diagnostics=[...]
//	vertex: Task failed, taskId=task_1_0001_1_00_000000, diagnostics=[TaskAttempt 0 failed, info=[Error: ...], TaskAttempt 1 ...]
var (
	failedVertex  = regexp.MustCompile(`(?s)^Vertex failed, vertexName=(.*?), vertexId=vertex_`)
	failedTask    = regexp.MustCompile(`(?s)^Task failed, taskId=task(_[\d_]+), diagnostics=\[(.*)\]$`)
	endedAttempt  = regexp.MustCompile(`(?:^|, )TaskAttempt (\d+) (?:(failed), info=\[|killed)`)
	containerNote = regexp.MustCompile(`(?s), Container container_\w+ (finished|exited|received) .*$`)
)

// zlibExpected is what Tez 0.9 says of a payload in the Snappy format of later releases.
const zlibExpected = "InvalidProtocolBufferException: incorrect header check"

// rootFailure picks the first cause out of the diagnostics of a DAG and of its vertices.
func rootFailure(status *dagpb.DagStatus, vertices map[string][]string) *plan.Failure {
	for _, line := range status.GetDiagnostics() {
		m := failedVertex.FindStringSubmatch(line)
		if m == nil {
			continue
		}
		for _, entry := range vertices[m[1]] {
			if attempt, message := failedAttempt(entry); attempt != "" {
				return &plan.Failure{Vertex: m[1], Attempt: attempt, Message: message}
			}
		}
		message := withoutFrames(cmp.Or(strings.Join(vertices[m[1]], "\n"), line))
		if strings.Contains(message, zlibExpected) {
			message += "\nThe AM seems to be of Tez 0.9; a job that is submitted from Go needs Tez 0.10 in " + sites.LibKey
		}
		return &plan.Failure{Vertex: m[1], Message: message}
	}
	return &plan.Failure{Message: "the DAG is " + status.GetState().String() + ": " + withoutFrames(strings.Join(status.GetDiagnostics(), "\n"))}
}

// failedAttempt returns a task's first attempt that gave its own reason, or else its last that failed.
func failedAttempt(entry string) (id, message string) {
	task := failedTask.FindStringSubmatch(entry)
	if task == nil {
		return "", ""
	}
	list := task[2]
	marks := endedAttempt.FindAllStringSubmatchIndex(list, -1)
	for i, mark := range marks {
		if killed := mark[4] < 0; killed {
			continue
		}
		end := len(list)
		if i+1 < len(marks) {
			end = marks[i+1][0]
		}
		id, message = "attempt"+task[1]+"_"+list[mark[2]:mark[3]], strings.TrimSuffix(list[mark[1]:end], "]")
		if own, ok := strings.CutPrefix(message, "Error: "); ok {
			return id, strings.TrimSpace(containerNote.ReplaceAllString(own, ""))
		}
	}
	return id, condense(message)
}

// condense shortens YARN's diagnostics, which say most things twice.
func condense(diagnostics string) string {
	var kept []string
	for paragraph := range strings.SplitSeq(withoutFrames(diagnostics), "\n\n") {
		paragraph = strings.TrimSpace(paragraph)
		if paragraph != "" && !slices.Contains(kept, paragraph) {
			kept = append(kept, paragraph)
		}
	}
	return strings.Join(kept, "\n")
}

var stackFrames = regexp.MustCompile(`\r?\n\t(at [^\s(]+\([^\n)]*\)|\.\.\. \d+ more)`)

func withoutFrames(text string) string {
	return strings.TrimSpace(stackFrames.ReplaceAllString(text, ""))
}
