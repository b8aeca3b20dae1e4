package minicluster

import (
	"math/rand/v2"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"sync"
	"syscall"
	"testing"
	"time"
)

// Bucket is the one that [StartS3] makes.
const Bucket = "warehouse"

// Server is a process beside the cluster. It ends with the test.
type Server struct {
	Address string // host:port
	Stop    func()
}

// serve runs a script, and returns once it is ready.
func serve(t testing.TB, address string, ready func() bool, name string, args ...string) Server {
	t.Helper()
	log, err := os.Create(filepath.Join(t.TempDir(), "log"))
	if err != nil {
		t.Fatal(err)
	}
	defer log.Close()
	process := exec.Command(filepath.Join(moduleRoot(), "scripts", name), args...)
	process.Stdout, process.Stderr = log, log
	if err := process.Start(); err != nil {
		t.Fatal(err)
	}
	ended := make(chan struct{})
	go func() {
		_ = process.Wait() // the log says why it ended
		close(ended)
	}()
	stop := sync.OnceFunc(func() {
		_ = process.Process.Signal(syscall.SIGTERM) // it may have ended
		<-ended
	})
	t.Cleanup(stop)
	for timeout := time.After(javaTimeout); !ready(); {
		select {
		case <-time.After(pausingInterval):
			continue
		case <-ended:
		case <-timeout:
		}
		text, _ := os.ReadFile(log.Name())
		t.Fatalf("%s did not start:\n%s", name, text)
	}
	return Server{Address: address, Stop: stop}
}

// FreePorts returns the first of so many ports in a row that nobody listens on. They lie
// below those that the system gives out, so they stay free.
func FreePorts(t testing.TB, count int) int {
	t.Helper()
	taken := func(port int) bool {
		listener, err := net.Listen("tcp", "127.0.0.1:"+strconv.Itoa(port))
		return err != nil || listener.Close() != nil
	}
	first := 20_000 + rand.IntN(10_000)
	for port := first; port < first+count; port++ {
		if taken(port) {
			first = port + 1
		}
	}
	return first
}

// KeyProvider returns the setting that a cluster needs for [Cluster.StartKMS].
func KeyProvider(uri string) string { return "hadoop.security.key.provider.path=" + uri }

// StartKMS starts the KMS that the cluster's [KeyProvider] names, which is at a port of localhost.
func (c *Cluster) StartKMS(t testing.TB, port int) Server {
	t.Helper()
	address := "localhost:" + strconv.Itoa(port)
	listening := func() bool {
		conn, err := net.Dial("tcp", address)
		return err == nil && conn.Close() == nil
	}
	return serve(t, address, listening, "minikms.sh", c.Dir)
}

// StartS3 starts an S3 server that has an empty [Bucket].
func StartS3(t testing.TB) Server {
	t.Helper()
	dir, port := t.TempDir(), strconv.Itoa(FreePorts(t, 8))
	ready := func() bool {
		_, err := os.Stat(filepath.Join(dir, "ready"))
		return err == nil
	}
	return serve(t, "127.0.0.1:"+port, ready, "minis3.sh", dir, port)
}

// S3Settings lead both runtimes to that server at a URL, and keep them from looking for other credentials.
func S3Settings(url string) map[string]string {
	return map[string]string{
		"fs.s3a.endpoint": url, "fs.s3a.endpoint.region": "us-east-1", "fs.s3a.path.style.access": "true",
		"fs.s3a.aws.credentials.provider": "org.apache.hadoop.fs.s3a.SimpleAWSCredentialsProvider",
		"fs.s3a.access.key":               "tester", "fs.s3a.secret.key": "testers-secret",
	}
}

// S3Classpath returns what Java needs for s3a: paths.
func S3Classpath(t testing.TB) string { return Jars(t, "scripts/cluster/s3.xml") + "/*" }
