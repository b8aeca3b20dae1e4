package shuffle

import (
	"encoding/base64"
	"encoding/binary"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/tezling/tezling/child/ipo"
	"github.com/tezling/tezling/internal/base/writable"
	"github.com/tezling/tezling/internal/testkit/minicluster"
	"github.com/tezling/tezling/internal/testkit/shuffletest"
)

// Tez's own outputs write the files and events, and Hadoop's own handler serves them.
func TestInputReadsWhatJavaWrote(t *testing.T) {
	if testing.Short() {
		t.Skip("needs Java")
	}
	const partitions = 11
	var words strings.Builder
	var records []shuffletest.Record
	for i := range 40_000 {
		word := []string{"", "the", "größe", fmt.Sprint("w", i%7*11), "the"}[i%5] // leaves some partitions empty
		if i%1000 == 0 {
			word = strings.Repeat("long", 50)
		}
		fmt.Fprintln(&words, word)
		records = append(records, shuffletest.Record{Key: shuffletest.Text(word), Value: binary.BigEndian.AppendUint32(nil, uint32(i))})
	}
	codecOf := func(name string) string {
		return "tez.runtime.compress=true,tez.runtime.compress.codec=org.apache.hadoop.io.compress." + name
	}
	const inEvent = "tez.runtime.transfer.data-via-events.max-size=1000000"
	producers := []string{
		"tez.runtime.sorter.class=PIPELINED",
		"tez.runtime.sorter.class=LEGACY,tez.runtime.empty.partitions.info-via-events.enabled=false",
		"tez.runtime.pipelined-shuffle.enabled=true",
		codecOf("DefaultCodec"), codecOf("GzipCodec"), codecOf("SnappyCodec"),
		classSetting + "=" + partitionedClass + "," + codecOf("SnappyCodec"),
		classSetting + "=" + partitionedClass + ",tez.runtime.pipelined-shuffle.enabled=true,tez.runtime.enable.final-merge.in.output=false",
		classSetting + "=" + unpartitionedClass,
		classSetting + "=" + unpartitionedClass + "," + inEvent,
		classSetting + "=" + unpartitionedClass + "," + inEvent + "," + codecOf("DefaultCodec"),
		classSetting + "=" + unpartitionedClass + "," + inEvent + "," + codecOf("GzipCodec") + ",tez.runtime.transfer.data-via-events.support.in-mem.file=false",
	}
	dir := t.TempDir()
	args := []string{dir, rigSecret, fmt.Sprint(partitions)}
	for _, settings := range producers {
		args = append(args, settings+",tez.runtime.io.sort.mb=1,tez.runtime.unordered.output.buffer.size-mb=1,tez.runtime.key.class="+writable.Text.Class+",tez.runtime.value.class="+writable.Int.Class+
			",tez.runtime.partitioner.class=org.apache.tez.runtime.library.partitioner.HashPartitioner")
	}

	ended := make(chan struct{})
	go t.Run("java", func(t *testing.T) {
		defer close(ended)
		minicluster.Java(t, []byte(words.String()), "tezling.producers.Producers", args...)
	})
	defer func() {
		_ = os.WriteFile(filepath.Join(dir, "stop"), nil, 0o600)
		<-ended
	}()
	var lines []string
	for len(lines) == 0 {
		select {
		case <-ended:
			t.Fatal("Java ended early")
		case <-time.After(20 * time.Millisecond):
			text, _ := os.ReadFile(filepath.Join(dir, "events"))
			lines = slices.Collect(strings.Lines(string(text)))
		}
	}
	port, _ := strconv.Atoi(strings.TrimSpace(lines[0]))

	for producer, written := range producers {
		for _, route := range []string{"optimize.local.fetch=true", "optimize.local.fetch=false", "optimize.local.fetch=false,tez.runtime.shuffle.keep-alive.enabled=false"} {
			for _, grant := range []int64{0, rigGrant} {
				settings := make(map[string]string)
				for pair := range strings.SplitSeq(written+",tez.runtime."+route, ",") {
					key, value, _ := strings.Cut(pair, "=")
					settings[key] = value
				}
				partitions := partitions
				if settings[classSetting] == unpartitionedClass {
					partitions = 1
				}
				// Two producers with the same files make requests with several maps.
				part := newInputPart(t, 2*partitions, settings)
				part.LocalDirs[0] = filepath.Join(dir, "usercache/user/appcache/application_1700000000000_0001")
				r := startInputRig(t, rigService(port), part, grant)
				for _, line := range lines[1:] {
					if encoded, ok := strings.CutPrefix(line, fmt.Sprint(producer, " ")); ok {
						payload, _ := base64.StdEncoding.DecodeString(encoded)
						r.handle(ipo.CompositeDataMovement{Count: partitions, Payload: payload},
							ipo.CompositeDataMovement{TargetIndex: partitions, Count: partitions, Payload: payload})
					}
				}
				r.expect(records, records)
				if local := r.Count("SHUFFLE_BYTES_DISK_DIRECT") > 0; len(r.Sent()) > 0 || local != (strings.HasSuffix(route, "true") && !strings.Contains(written, inEvent)) {
					t.Errorf("%s, %s: read locally: %v; complaints: %v", written, route, local, r.Sent())
				}
			}
		}
	}
}
