// These tests need no S3. Those against a real server are in test/storage.
package s3

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"log"
	"maps"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/tezling/tezling/child/ipo"
	"github.com/tezling/tezling/internal/base/conf"
	"github.com/tezling/tezling/internal/fs/vfs"
	"github.com/tezling/tezling/internal/testkit/vfstest"
)

type options = map[string]string

var file = vfs.Path{Scheme: "s3a", Authority: "b-1", Path: "/dir/file"}

// resolve has keys of its own, so that nothing looks for a role. Settings are named without their prefix.
func resolve(t *testing.T, bucket string, more options) (*fileSystem, error) {
	settings := options{
		"fs.s3a.aws.credentials.provider": hadoop + "SimpleAWSCredentialsProvider", "fs.s3a.access.key": "id", "fs.s3a.secret.key": "hush",
		"fs.s3a.retry.interval": "1ms", "fs.s3a.retry.throttle.interval": "0",
	}
	for key, value := range more {
		settings["fs.s3a."+key] = value
	}
	pool := new(Pool)
	t.Cleanup(pool.Close)
	fsys, err := pool.FS(vfstest.Caller(t, conf.New(settings)), vfs.Path{Scheme: "s3a", Authority: bucket})
	f, _ := fsys.(*fileSystem)
	return f, err
}

func serve(t *testing.T, handler http.HandlerFunc) string {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server.URL
}

func against(t *testing.T, more options, handler http.HandlerFunc) *fileSystem {
	settings := maps.Collect(maps.All(more))
	settings["endpoint"] = serve(t, handler)
	f, err := resolve(t, file.Authority, settings)
	vfstest.Must(t, err)
	return f
}

func found(w http.ResponseWriter) { w.Header().Set("Content-Length", "0") }

func TestEndpoints(t *testing.T) {
	for _, c := range []struct {
		bucket   string
		settings options
		want     string
	}{
		{"b-1", nil, "us-east-2 https://b-1.s3.us-east-2.amazonaws.com/a%20b%2B/%C3%A9"},
		{"b.1", options{"endpoint": "s3.amazonaws.com", "endpoint.region": " cn-north-1 "}, "cn-north-1 https://s3.cn-north-1.amazonaws.com.cn/b.1/a%20b%2B/%C3%A9"},
		{"b-1", options{"endpoint": "bucket.vpce-1.s3.eu-west-1.vpce.amazonaws.com"}, "eu-west-1 https://b-1.bucket.vpce-1.s3.eu-west-1.vpce.amazonaws.com/a%20b%2B/%C3%A9"},
		{"b-1", options{"endpoint": "a.test", "bucket.b-1.endpoint": "b.test:9", "path.style.access": "TRUE", "connection.ssl.enabled": "false"}, "us-east-2 http://b.test:9/b-1/a%20b%2B/%C3%A9"},
		{"b-1", options{"endpoint": "https://127.0.0.1/base/", "bucket.b-2.endpoint": "other.test"}, "us-east-2 https://127.0.0.1/base/b-1/a%20b%2B/%C3%A9"},
	} {
		f, err := resolve(t, c.bucket, c.settings)
		vfstest.Must(t, err)
		if got := fmt.Sprint(f.region, " ", f.url(f.region, "a b+/é", nil)); got != c.want {
			t.Errorf("%v gives %s, want %s", c.settings, got, c.want)
		}
	}
	for bucket, settings := range map[string]options{"": nil, "id:hush": nil, "b-1": {"endpoint": "https://id:hush@host"}, "b-2": {"multipart.size": "big"}} {
		if _, err := resolve(t, bucket, settings); err == nil || strings.Contains(err.Error(), "hush") {
			t.Errorf("%q with %v gave %v", bucket, settings, err)
		}
	}
}

func TestWhatIsLeftToJava(t *testing.T) {
	for key, value := range (options{
		"aws.credentials.provider": hadoop + "auth.AssumedRoleCredentialProvider", "signing-algorithm": "S3SignerType", "bucket.b-1.custom.signers": "a:b",
		"encryption.algorithm": "CSE-KMS", "bucket.b-1.server-side-encryption-algorithm": "SSE-C", "delegation.token.binding": "own.Binding",
		"security.credential.provider.path": "jceks://file/keys", "endpoint.region": "", "acl.default": "LogDeliveryWrite",
	}) {
		if _, err := resolve(t, "b-1", options{key: value}); !errors.As(err, new(*ipo.Unsupported)) {
			t.Errorf("%s=%s gave %v", key, value, err)
		}
	}
	server := httptest.NewUnstartedServer(nil)
	server.Config.ErrorLog = log.New(io.Discard, "", 0)
	server.StartTLS()
	defer server.Close()
	f, err := resolve(t, "b-1", options{"endpoint": server.URL})
	vfstest.Must(t, err)
	if err := f.Inspect(t.Context(), file); !errors.As(err, new(*ipo.Unsupported)) {
		t.Errorf("an unknown authority gave %v", err)
	}
}

func TestNewObjectsGetTheSitesHeaders(t *testing.T) {
	f := against(t, options{
		"encryption.algorithm": "AES256", "bucket.b-1.server-side-encryption-algorithm": "SSE-KMS", "encryption.key": "arn",
		"acl.default": "BucketOwnerFullControl", "create.storage.class": "intelligent_tiering", "requester.pays.enabled": "true",
	}, func(w http.ResponseWriter, r *http.Request) {
		want := options{"Request-Payer": "requester"}
		if r.Method == http.MethodPut {
			maps.Copy(want, options{
				"Server-Side-Encryption": "aws:kms", "Server-Side-Encryption-Aws-Kms-Key-Id": "arn", "Acl": "bucket-owner-full-control", "Storage-Class": "INTELLIGENT_TIERING",
			})
		}
		for name, value := range want {
			if got := r.Header.Get("X-Amz-" + name); got != value || !strings.Contains(r.Header.Get("Authorization"), strings.ToLower(name)) {
				t.Errorf("%s has %s: %q, or has not signed it", r.Method, name, got)
			}
		}
		_, _ = io.WriteString(w, "<ListBucketResult/>")
	})
	vfstest.Must(t, vfstest.Write(t.Context(), f, file, []byte("x")))
}

func TestRetries(t *testing.T) {
	for status, want := range map[int]int32{
		http.StatusServiceUnavailable: 21, http.StatusBadRequest: 21, http.StatusInternalServerError: 8, http.StatusForbidden: 1, http.StatusNotImplemented: 1,
	} {
		code := "Why"
		if status == http.StatusBadRequest {
			code = "KMS.ThrottlingException"
		}
		var tries atomic.Int32
		f := against(t, nil, func(w http.ResponseWriter, _ *http.Request) {
			tries.Add(1)
			w.WriteHeader(status)
			_, _ = io.WriteString(w, "<Error><Code>"+code+"</Code><Message>Because.</Message><CanonicalRequest>hush</CanonicalRequest></Error>")
		})
		_, err := f.List(t.Context(), file)
		if tries.Load() != want || err == nil || !strings.HasSuffix(err.Error(), code+": Because.") {
			t.Errorf("status %d: %d tries gave %v", status, tries.Load(), err)
		}
	}
}

func TestTheBucketsRegionIsLearnedOnce(t *testing.T) {
	var wrong atomic.Int32
	f := against(t, nil, func(w http.ResponseWriter, r *http.Request) {
		found(w)
		if !strings.Contains(r.Header.Get("Authorization"), "/eu-west-1/s3/") {
			wrong.Add(1)
			if r.URL.Path == "/b-1" { // AWS does not name it in every reply
				w.Header().Set(regionHeader, "eu-west-1")
			}
			w.WriteHeader(http.StatusMovedPermanently)
		}
	})
	for range 2 {
		if _, err := f.Stat(t.Context(), file); err != nil || wrong.Load() != 2 {
			t.Errorf("after %d requests to the wrong region: %v", wrong.Load(), err)
		}
	}
}

func TestAnErrorAfterSuccessIsOne(t *testing.T) {
	f := against(t, nil, func(w http.ResponseWriter, _ *http.Request) {
		_, _ = io.WriteString(w, "  \n<Error><Code>InternalError</Code></Error>")
	})
	if err := f.copy(t.Context(), object{Key: "a"}, "b"); err == nil || !strings.Contains(err.Error(), "after 8 tries") {
		t.Errorf("got %v", err)
	}
}

func TestRangesAreFetchedTogether(t *testing.T) {
	data := vfstest.Data(4 << 20)
	var arrived sync.WaitGroup
	arrived.Add(3)
	f := against(t, nil, func(w http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodGet {
			arrived.Done()
			arrived.Wait()
		}
		http.ServeContent(w, r, "", time.Time{}, bytes.NewReader(data))
	})
	r, err := f.Open(t.Context(), file, 0, 0)
	vfstest.Must(t, err)
	defer r.Close()
	var ranges []vfs.Range
	for _, offset := range []int64{0, 100_000, 1 << 20, 3 << 20} {
		ranges = append(ranges, vfs.Range{Offset: offset, Into: make([]byte, 10)})
	}
	vfstest.Must(t, vfs.ReadRanges(r, ranges))
	for _, got := range ranges {
		if !bytes.HasPrefix(data[got.Offset:], got.Into) {
			t.Errorf("the bytes at %d are wrong", got.Offset)
		}
	}
}

func TestCredentialsComeFromTheFirstSource(t *testing.T) {
	keys := func(id string) string {
		return fmt.Sprintf(`{"Code": "Success", "AccessKeyId": %q, "SecretAccessKey": "s", "Token": "t", "Expiration": "2200-01-01T00:00:00Z"}`, id)
	}
	// Both kinds of role are served by this fake, and no test without it may name their providers.
	roles := serve(t, func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("X-Aws-Ec2-Metadata-Token-Ttl-Seconds", "60")
		_, _ = io.WriteString(w, options{
			"/latest/api/token": "session", "/latest/meta-data/iam/security-credentials/": "role",
			"/latest/meta-data/iam/security-credentials/role": keys("instance"), "/container": keys("container-" + r.Header.Get("Authorization")),
		}[r.URL.Path])
	})
	for _, name := range []string{"ACCESS_KEY_ID", "SESSION_TOKEN", "EC2_METADATA_DISABLED", "CONTAINER_CREDENTIALS_RELATIVE_URI", "CONTAINER_CREDENTIALS_FULL_URI"} {
		t.Setenv("AWS_"+name, "")
	}
	t.Setenv("AWS_EC2_METADATA_SERVICE_ENDPOINT", roles)
	settings := options{"aws.credentials.provider": "", "access.key": ""}
	check := func(want string) {
		t.Helper()
		f, err := resolve(t, "b-1", settings)
		vfstest.Must(t, err)
		if got, err := f.credentials.retrieve(t.Context()); got.AccessKeyID+" "+got.SessionToken != want {
			t.Errorf("got the key %q and the token %q, want %q: %v", got.AccessKeyID, got.SessionToken, want, err)
		}
	}
	check("instance t")
	t.Setenv("AWS_CONTAINER_CREDENTIALS_FULL_URI", roles+"/container")
	t.Setenv("AWS_CONTAINER_AUTHORIZATION_TOKEN", "proof")
	check("container-proof t")
	t.Setenv("AWS_ACCESS_KEY_ID", "environment")
	t.Setenv("AWS_SECRET_ACCESS_KEY", "s")
	check("environment ")
	settings["access.key"] = " general\n"
	check("general ")
	settings["bucket.b-1.access.key"], settings["session.token"] = "bucket", "session"
	check("bucket session")
	settings["aws.credentials.provider"] = "\n" + hadoop + "SimpleAWSCredentialsProvider,\n" + hadoop + "TemporaryAWSCredentialsProvider"
	check("bucket ")

	f := against(t, options{"access.key": ""}, func(http.ResponseWriter, *http.Request) { t.Error("a request was sent") })
	if _, err := f.Stat(t.Context(), file); !errors.Is(err, fs.ErrPermission) {
		t.Errorf("no credentials gave %v", err)
	}
	if _, ok := errors.AsType[*ipo.Unsupported](f.Inspect(t.Context(), file)); !ok {
		t.Error("a task without credentials is not handed over")
	}
}

func FuzzListing(f *testing.F) {
	f.Add([]byte("<ListBucketResult><EncodingType>url</EncodingType><Contents><Key>dir/a%2F..</Key></Contents><CommonPrefixes><Prefix>dir/b/</Prefix></CommonPrefixes></ListBucketResult>"))
	f.Fuzz(func(t *testing.T, reply []byte) {
		var p page
		if decodeReply(reply, &p) != nil || p.check("dir/", "") != nil {
			return
		}
		for _, info := range p.appendEntries(nil, file.Dir()) {
			if info.Path.Dir() != file.Dir() {
				t.Errorf("%s is listed", info.Path)
			}
		}
	})
}
