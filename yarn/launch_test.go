package yarn

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

const tail = " " + childClass + " am.example 4711 container_1 application_1 2"

func environment(key string) string {
	return map[string]string{
		"LOCAL_DIRS":                       "/a, /b,",
		"HADOOP_TOKEN_FILE_LOCATION":       "tokens",
		"NM_HOST":                          "node",
		"NM_AUX_SERVICE_mapreduce_shuffle": "AAA0+gAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA=\r\n",
	}[key]
}

func TestParseLaunch(t *testing.T) {
	l, err := ParseLaunch(strings.Fields("java -Xmx1g -Dflag -Da=b=c -Dyarn.app.container.log.dir=/logs -Xmx512M"+tail), environment)
	if err != nil {
		t.Fatal(err)
	}
	got := []any{l.MaxHeap, l.Properties["a"], l.LogDir, l.AMAddress, l.ContainerID, l.AppAttempt, l.LocalDirs}
	want := []any{int64(512 << 20), "b=c", "/logs", "am.example:4711", "container_1", 2, []string{"/a", "/b"}}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
	if port, err := l.ServicePort("mapreduce_shuffle"); port != 13562 || err != nil {
		t.Errorf("shuffle port = %d, %v", port, err)
	}
	if _, err := l.ServicePort("tez_shuffle"); err == nil || !strings.Contains(err.Error(), "aux-services") {
		t.Errorf("a missing service: %v", err)
	}
}

func TestParseLaunchRefuses(t *testing.T) {
	for _, command := range []string{"", "java Other a b c d 1", "java -Xmx" + tail, "java -Xmx9999999999t" + tail, "java -Xmx-1m" + tail} {
		if _, err := ParseLaunch(strings.Fields(command), environment); err == nil {
			t.Errorf("%q was accepted", command)
		}
	}
}

func FuzzParseLaunch(f *testing.F) {
	f.Add("java -Xmx1g -Da=b" + tail)
	f.Fuzz(func(t *testing.T, command string) {
		if l, err := ParseLaunch(strings.Split(command, " "), environment); err == nil && l.MaxHeap < 0 {
			t.Errorf("heap of %d bytes", l.MaxHeap)
		}
	})
}
