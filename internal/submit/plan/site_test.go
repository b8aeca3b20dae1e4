package plan

import (
	"testing"
)

func TestQualify(t *testing.T) {
	for _, c := range []struct{ workDir, path, want string }{
		{"hdfs://nn:8020/user/ann", "in", "hdfs://nn:8020/user/ann/in"},
		{"hdfs://nn:8020/user/ann", "../bob//in/", "hdfs://nn:8020/user/bob/in"},
		{"hdfs://nn:8020/user/ann", "/in", "hdfs://nn:8020/in"},
		{"hdfs://nn:8020/user/ann", "hdfs:///in", "hdfs://nn:8020/in"},
		{"hdfs://nn:8020/user/ann", "hdfs:/in", "hdfs://nn:8020/in"},
		{"hdfs://nn:8020/user/ann", "hdfs://other", "hdfs://other/"},
		{"hdfs://nn:8020/user/ann", "file:///tmp/in", "file:/tmp/in"},
		{"file:/home/ann", "in", "file:/home/ann/in"},
		{"file:/home/ann", "logs/09:00", "file:/home/ann/logs/09:00"},
		{"file:/home/ann", "my_fs://b/out", "my_fs://b/out"},
		{"file:/home/ann", "09:00", "file:/home/ann/09:00"},
		{"hdfs://nn/user/ann", "//data/in", "hdfs://nn/data/in"},
		{"file:/home/ann", "s3a://bucket/key", "s3a://bucket/key"},
	} {
		if got := (Site{WorkDir: c.workDir}).Qualify(c.path); got != c.want {
			t.Errorf("%s in %s is %s, want %s", c.path, c.workDir, got, c.want)
		}
	}
}
