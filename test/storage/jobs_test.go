//go:build storage

package storage

import (
	"bytes"
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"regexp"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/tezling/tezling/internal/testkit/minicluster"
	"github.com/tezling/tezling/test/internal/jobtest"
)

// warehouse is a cluster with a directory in each kind of storage.
type warehouse struct {
	site
	kms    minicluster.Server
	stores map[string]string
}

func startWarehouse(t testing.TB, s3URL string) warehouse {
	port, jars := minicluster.FreePorts(t, 1), minicluster.S3Classpath(t)
	uri := fmt.Sprintf("kms://http@localhost:%d/kms", port)
	t.Setenv("EXTRA_CLASSPATH", jars)
	w := warehouse{site: start(t, jobtest.Merge(minicluster.S3Settings(s3URL), settings{
		"minicluster.datanodes": "9", "dfs.namenode.redundancy.considerLoad": "false",
		"fs.viewfs.mounttable.all.link./data": "hdfs:///mounted", "fs.viewfs.mounttable.all.linkFallback": "hdfs:///",
		"tez.cluster.additional.classpath.prefix": jars, "fs.s3a.retry.interval": "10ms",
	}), minicluster.KeyProvider(uri))}
	w.kms = w.StartKMS(t, port)
	w.stores = map[string]string{"coded": w.hdfs("/coded"), "zone": w.hdfs("/zone"), "viewfs": "viewfs://all/data", "s3": "s3a://" + minicluster.Bucket + "/data"}
	java := w.java()
	java.Expect("ok", "erasure-code", w.stores["coded"], "RS-6-3-1024k")
	java.Expect("ok", "create-key", uri, "zone")
	java.Expect("ok", "encrypt", w.stores["zone"], "zone")
	java.Expect("ok", "mkdirs", w.hdfs("/mounted"))
	java.Run(t)
	return w
}

func TestJobs(t *testing.T) {
	relay := newRelay(t)
	w := startWarehouse(t, relay.listen(t, httptest.NewServer).URL)
	text, counts := words()
	java := w.java()
	for _, dir := range w.stores {
		java.Write(t, "put", w.subject(t, dir+"/in").Dir, text)
	}
	java.Run(t)

	t.Run("OrderedWordCount", func(t *testing.T) { w.orderedWordCount(t, counts) })
	t.Run("a Go program", func(t *testing.T) {
		java := w.java()
		for _, dir := range w.stores {
			w.countWords(t, &java, nil, dir+"/in", dir+"/program", counts)
		}
		java.Run(t)
	})
	t.Run("ViewFS by default", func(t *testing.T) { w.viewFSByDefault(t, counts) })
	t.Run("Hive", w.hive)
	t.Run("another committer", func(t *testing.T) {
		s3 := w.stores["s3"]
		job := minicluster.Job{Runtime: minicluster.Tezling, Class: minicluster.OrderedWordCount, Args: []string{s3 + "/in", s3 + "/staged", "1"}}
		job.Settings = settings{"fs.s3a.committer.name": "directory"}
		result, err := w.Run(t.Context(), job)
		must(t, err)
		if ours := result.DAGs[0].Counters[minicluster.TezlingCounters]; ours["JVM_REASON_COMMITTER"] == 0 {
			t.Errorf("the counters are %v", ours)
		}
	})

	t.Run("an outage in mid-write", func(t *testing.T) {
		relay.inject(t, outage)
		w.failCounting(t, w.stores["s3"]+"/in", w.stores["s3"]+"/outage", "after 8 tries", "S3 at 127.0.0.1")
	})
	t.Run("an object replaced in mid-read", func(t *testing.T) {
		in := w.put(t, w.stores["s3"]+"/replaced", text)
		replace := sync.OnceFunc(func() { w.put(t, in, bytes.ToUpper(text)) })
		var reads atomic.Int32
		relay.inject(t, func(reply http.ResponseWriter, r *http.Request, server http.Handler) {
			if r.Header.Get("Range") != "" && strings.HasSuffix(r.URL.Path, "/replaced") {
				if reads.Add(1) > 1 {
					replace()
				}
				reply = &shortReply{reply, 1 << 20}
			}
			server.ServeHTTP(reply, r)
		})
		w.failCounting(t, in, w.stores["s3"]+"/mixed", "replaced or deleted")
	})
	t.Run("the KMS is down", func(t *testing.T) {
		w.kms.Stop()
		w.failCounting(t, w.stores["zone"]+"/in", w.stores["zone"]+"/down", "KMS "+w.kms.Address, "connection refused")
	})
}

func (w warehouse) orderedWordCount(t *testing.T, counts []string) {
	java, dags := w.java(), make(map[minicluster.Runtime][]minicluster.DAG)
	for _, runtime := range []minicluster.Runtime{minicluster.JVM, minicluster.Tezling} {
		var jobs []minicluster.Job
		for _, dir := range slices.Sorted(maps.Values(w.stores)) {
			jobs = append(jobs, minicluster.Job{Class: minicluster.OrderedWordCount, Args: []string{dir + "/in", dir + "/" + string(runtime), "2"}})
		}
		session := minicluster.Session(jobs...)
		session.Runtime, session.Timeout = runtime, 6*time.Minute
		result, err := w.Run(t.Context(), session)
		must(t, err)
		if err := result.RanOn(runtime); err != nil || result.ExitCode != 0 {
			t.Fatalf("%v\n%s", err, result.Output)
		}
		dags[runtime] = result.DAGs
		for _, dir := range w.stores {
			w.checkCounts(t, &java, dir+"/"+string(runtime), counts)
		}
	}
	for i, want := range dags[minicluster.JVM] {
		must(t, minicluster.CompareRecordCounters(want, dags[minicluster.Tezling][i]))
	}
	java.Run(t)
}

// viewFSByDefault has the commands and a job's staging area go through the mount table.
func (w warehouse) viewFSByDefault(t *testing.T, counts []string) {
	site, tezling := settings{"fs.defaultFS": "viewfs://all"}, jobtest.Build(t, "cmd/tezling")
	site["fs.viewfs.mounttable.all.link./data"], site["fs.viewfs.mounttable.all.linkFallback"] = w.hdfs("/mounted"), w.hdfs("/")
	output, err := w.program(t, site, tezling, "install", "--dir", "/data/bundles")
	bundle := regexp.MustCompile(`viewfs://all/data/bundles/\S+#tezling`).FindString(output)
	if err != nil || bundle == "" {
		t.Fatalf("%v\n%s", err, output)
	}
	output, err = w.program(t, jobtest.Merge(site, settings{"tez.aux.uris": bundle, "tez.task.launch.env": "BASH_ENV=./tezling/hook.sh"}), tezling, "doctor")
	if err != nil {
		t.Errorf("%v\n%s", err, output)
	}
	java := w.java()
	w.countWords(t, &java, site, "/data/in", "/by-default", counts)
	java.Run(t)
}
