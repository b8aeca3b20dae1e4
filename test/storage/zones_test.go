//go:build storage

package storage

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"sync"
	"testing"

	"github.com/tezling/tezling/internal/fs/filesys"
	"github.com/tezling/tezling/internal/testkit/minicluster"
	"github.com/tezling/tezling/internal/testkit/vfstest"
	"github.com/tezling/tezling/security"
)

// TestEncryptionZonesUnderKerberos has a KMS with TLS, and a second host that hangs up.
func TestEncryptionZonesUnderKerberos(t *testing.T) {
	port := minicluster.FreePorts(t, 1)
	hangUp(t, fmt.Sprint("127.0.0.2:", port))
	uri := fmt.Sprintf("kms://https@127.0.0.2;localhost:%d/kms", port)
	s := start(t, settings{"dfs.permissions.superusergroup": "users"}, minicluster.Kerberos, minicluster.ShuffleTLS, minicluster.KeyProvider(uri))
	kms := s.StartKMS(t, port)
	text, counts := words()
	before := s.java()
	before.Expect("ok", "create-key", uri, "refused")
	before.Set(settings{"hadoop.security.key.default.bitlength": "256"})
	before.Expect("ok", "create-key", uri, "zone")
	before.Expect("ok", "encrypt", s.hdfs("/zone"), "zone")
	before.Expect("ok", "encrypt", s.hdfs("/refused"), "refused")
	before.Expect("ok", "erasure-code", s.hdfs("/zone/coded"), "XOR-2-1-1024k")
	before.Write(t, "put", s.subject(t, "/zone/coded/in").Dir, text)
	before.Run(t)

	t.Run("contract", func(t *testing.T) { vfstest.Contract(t, s.subject(t, "/zone/contract")) })
	t.Run("jobs", func(t *testing.T) {
		java := s.java()
		s.countWords(t, &java, nil, "/zone/coded/in", "/zone/coded/out", counts)
		result, err := s.Run(t.Context(), minicluster.Job{Runtime: minicluster.Tezling, Class: minicluster.OrderedWordCount, Args: []string{"/zone/coded/in", "/zone/out", "2"}})
		must(t, err)
		must(t, result.RanOn(minicluster.Tezling))
		s.checkCounts(t, &java, "/zone/out", counts)
		java.Run(t)
	})
	t.Run("nothing is stored in the clear", func(t *testing.T) {
		secret := vfstest.Data(4096)
		s.put(t, "/zone/secret", secret)
		raw, err := s.FS.ReadFile("/.reserved/raw/zone/secret")
		if err != nil || len(raw) != len(secret) || bytes.Contains(raw, secret[:8]) {
			t.Errorf("the file has %d raw bytes, perhaps its own: %v", len(raw), err)
		}
	})
	t.Run("a refused key", func(t *testing.T) {
		refused := s.subject(t, "/refused/file")
		if err := vfstest.Write(t.Context(), refused.FS, refused.Dir, nil); !errors.Is(err, fs.ErrPermission) {
			t.Errorf("got %v", err)
		}
		s.failCounting(t, "/zone/coded/in", "/refused/out", "the key refused", "not authorized")
	})
	t.Run("no token", func(t *testing.T) {
		tokens, err := security.ReadTokenFile(s.TokenFile())
		must(t, err)
		task := filesys.New(minicluster.User)
		defer task.Close()
		task.SetCredentials(tokens)
		_, err = task.Open(t.Context(), s.files.Config, "/zone/coded/in")
		expect(t, err, "no kms-dt token for "+uri)
	})
	t.Run("the KMS is down", func(t *testing.T) {
		kms.Stop()
		_, err := s.files.Open(t.Context(), s.files.Config, "/zone/coded/in")
		expect(t, err, "KMS "+kms.Address, "connection refused", "KMS 127.0.0.2")
	})
}

// hangUp listens at an address, and closes each connection.
func hangUp(t *testing.T, address string) {
	listener, err := net.Listen("tcp", address)
	must(t, err)
	var server sync.WaitGroup
	server.Go(func() {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			_ = conn.Close()
		}
	})
	t.Cleanup(func() {
		must(t, listener.Close())
		server.Wait()
	})
}
