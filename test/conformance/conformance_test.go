// Package conformance runs a few methods of Tez's own suites, as make
// conformance runs them all.
package conformance

import (
	"os/exec"
	"strings"
	"testing"
)

func TestSomeOfTezsFaultToleranceTests(t *testing.T) {
	if testing.Short() {
		t.Skip("needs Java")
	}
	methods := []string{"testBasicSuccessScatterGather", "testBasicTaskFailure", "testBasicInputFailureWithExit"}
	cmd := exec.Command("make", "-C", "../..", "conformance",
		"RUNTIME=tezling", "SUITES=TestFaultTolerance", "METHODS="+strings.Join(methods, "|"))
	out, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	report := strings.Join(strings.Fields(string(out)), " ")
	for _, method := range methods {
		if !strings.Contains(report, "native TestFaultTolerance."+method+" ") {
			t.Errorf("%s did not run natively:\n%s", method, out)
		}
	}
}
