package s3

import (
	"cmp"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/tezling/tezling/internal/base/conf"
	"github.com/tezling/tezling/internal/fs/vfs"
)

// minPart is S3's limit for each part of an upload but the last.
const minPart = 5 << 20

// bucketConf reads the settings of one bucket, which override those of all.
type bucketConf struct {
	*conf.Conf
	bucket string
}

// key returns the full name under which a setting applies.
func (c bucketConf) key(name string) string {
	own := "fs.s3a.bucket." + c.bucket + "." + name
	if _, ok := c.Lookup(own); ok {
		return own
	}
	return "fs.s3a." + name
}

func (c bucketConf) text(name string) string { return c.Trimmed(c.key(name), "") }

// secret is text for a setting that may also stand under the bucket with its full name.
func (c bucketConf) secret(name string) string {
	return cmp.Or(c.Trimmed("fs.s3a.bucket."+c.bucket+".fs.s3a."+name, ""), c.text(name))
}

func (c bucketConf) duration(name string, def time.Duration) time.Duration {
	return c.Duration(c.key(name), def, time.Millisecond)
}

// onlyValues lists the settings that have no twin, with the one value that each may have besides none.
var onlyValues = [][2]string{
	{"impl", "org.apache.hadoop.fs.s3a.S3AFileSystem"},
	{"s3.client.factory.impl", "org.apache.hadoop.fs.s3a.DefaultS3ClientFactory"},
	{"signing-algorithm", ""},
	{"s3.signing-algorithm", ""},
	{"custom.signers", ""},
	{"http.signer.enabled", "false"},
	{"delegation.token.binding", ""},
	{"aws.credentials.provider.mapping", ""},
	{"security.credential.provider.path", ""},
	{"audit.service.classname", "org.apache.hadoop.fs.s3a.audit.impl.LoggingAuditor"},
	{"audit.execution.interceptors", ""},
	{"audit.request.handlers", ""},
	{"accesspoint.arn", ""},
	{"accesspoint.required", "false"},
	{"endpoint.fips", "false"},
	{"proxy.host", ""},
	{"list.version", "2"},
	{"change.detection.source", "etag"},
	{"multipart.uploads.enabled", "true"},
	{"object.content.encoding", ""},
	{"create.checksum.algorithm", ""},
	{"directory.marker.retention", "keep"},
	// Only releases of Hadoop with S3Guard set this, and most of them take a directory with a marker for empty.
	{"metadatastore.impl", ""},
}

type settings struct {
	endpoint
	timeouts
	retryPolicy

	// objectHeaders go with each request that makes an object, and allHeaders with every one.
	objectHeaders, allHeaders http.Header

	pinned      bool // reads fail if the object changes
	pageSize    int
	deleteSize  int // keys in one request
	partSize    int64
	copyInParts int64 // from this size on
	activeParts int
	bufferDirs  []string
}

type timeouts struct{ connect, progress time.Duration }

func readSettings(c bucketConf) (*settings, error) {
	for _, only := range onlyValues {
		if err := vfs.Require(c.Conf, c.key(only[0]), only[1]); err != nil {
			return nil, err
		}
	}
	mode := strings.ToLower(c.text("change.detection.mode"))
	s := &settings{
		timeouts: timeouts{
			connect:  cmp.Or(c.duration("connection.establish.timeout", 0), 30*time.Second),
			progress: cmp.Or(c.duration("connection.timeout", 0), 200*time.Second),
		},
		retryPolicy: retryPolicy{
			failures:  backOff{c.Int(c.key("retry.limit"), 7), c.duration("retry.interval", 500*time.Millisecond)},
			throttles: backOff{c.Int(c.key("retry.throttle.limit"), 20), c.duration("retry.throttle.interval", 100*time.Millisecond)},
		},
		allHeaders:  make(http.Header),
		pinned:      mode != "none" && mode != "warn",
		pageSize:    max(c.Int(c.key("paging.maximum"), 5000), 1),
		deleteSize:  min(max(c.Int(c.key("bulk.delete.page.size"), 250), 1), 1000),
		partSize:    max(c.Bytes(c.key("multipart.size"), 64<<20), minPart),
		copyInParts: max(c.Bytes(c.key("multipart.threshold"), 128<<20), minPart),
		activeParts: max(c.Int(c.key("fast.upload.active.blocks"), 4), 1),
		bufferDirs:  c.Strings(c.key("buffer.dir")),
	}
	if !c.Bool(c.key("multiobjectdelete.enable"), true) {
		s.deleteSize = 1
	}
	if c.Bool(c.key("requester.pays.enabled"), false) {
		s.allHeaders.Set("X-Amz-Request-Payer", "requester")
	}
	var err error
	if s.endpoint, err = readEndpoint(c); err != nil {
		return nil, err
	}
	s.objectHeaders, err = readObjectHeaders(c)
	return s, cmp.Or(err, c.Err())
}

// cannedACLs has S3's names by Hadoop's.
var cannedACLs = map[string]string{
	"Private": "private", "PublicRead": "public-read", "PublicReadWrite": "public-read-write", "AuthenticatedRead": "authenticated-read",
	"AwsExecRead": "aws-exec-read", "BucketOwnerRead": "bucket-owner-read", "BucketOwnerFullControl": "bucket-owner-full-control",
}

var storageClasses = []string{"STANDARD", "REDUCED_REDUNDANCY", "STANDARD_IA", "ONEZONE_IA", "INTELLIGENT_TIERING", "GLACIER_IR"}

func readObjectHeaders(c bucketConf) (http.Header, error) {
	header := make(http.Header)
	if acl := c.text("acl.default"); acl != "" {
		if cannedACLs[acl] == "" {
			return nil, noTwin(c.key("acl.default"), acl)
		}
		header.Set("X-Amz-Acl", cannedACLs[acl])
	}
	if class := strings.ToUpper(c.text("create.storage.class")); class != "" {
		if !slices.Contains(storageClasses, class) {
			return nil, noTwin(c.key("create.storage.class"), class)
		}
		header.Set(storageClassHeader, class)
	}
	const encryption = "X-Amz-Server-Side-Encryption"
	switch algorithm := c.renamed("encryption.algorithm", "server-side-encryption-algorithm"); strings.ToUpper(algorithm) {
	case "":
		return header, nil
	case "AES256":
		header.Set(encryption, "AES256")
		return header, nil
	case "SSE-KMS":
		header.Set(encryption, "aws:kms")
	case "DSSE-KMS":
		header.Set(encryption, "aws:kms:dsse")
	default:
		return nil, noTwin("fs.s3a.encryption.algorithm", algorithm)
	}
	if key := c.renamed("encryption.key", "server-side-encryption.key"); key != "" {
		header.Set(encryption+"-Aws-Kms-Key-Id", key)
	}
	return header, nil
}

// renamed reads a setting of two names. The bucket's old one comes before the general new one.
func (c bucketConf) renamed(name, old string) string {
	own := "fs.s3a.bucket." + c.bucket + "."
	for _, key := range []string{own + "fs.s3a." + name, own + name, own + "fs.s3a." + old, own + old, "fs.s3a." + name, "fs.s3a." + old} {
		if value := c.Trimmed(key, ""); value != "" {
			return value
		}
	}
	return ""
}

func noTwin(key, value string) error {
	return vfs.Unsupportedf("%s is %q, which Go does not implement", key, value)
}
