package plan

import (
	"testing"

	"google.golang.org/protobuf/proto"

	"github.com/tezling/tezling/internal/base/conf"
	"github.com/tezling/tezling/internal/wire/pb/tezpb"
)

func TestPayloadsForTheAMHoldTheSitesSettings(t *testing.T) {
	const clientsFile = "mapreduce.job.credentials.binary"
	site := Site{Stated: map[string]string{"dfs.nameservices": "ns", "mapred.min.split.size": "1", clientsFile: "/tokens"}}
	own := map[string]string{"mapreduce.input.fileinputformat.split.minsize": "2"}
	source, err := site.FileSource("in", TextInput, []string{"hdfs://ns/in"}, own)
	var input tezpb.MRInputUserPayload
	if err != nil || proto.Unmarshal(source.Input.Payload, &input) != nil {
		t.Fatal("no source: ", err)
	}
	for name, payload := range map[string][]byte{
		"source":  input.GetConfigurationBytes(),
		"sink":    site.FileSink("out", TextOutput, "hdfs://ns/out", "K", "V", own).Output.Payload,
		"manager": site.AutoParallelism(1, own).Payload,
	} {
		got, err := conf.WithPayload(nil, payload)
		if err != nil {
			t.Fatal(err)
		}
		if got.Get("dfs.nameservices", "") != "ns" || got.Get("mapred.min.split.size", "") != "2" {
			t.Errorf("the %s lacks the site's setting, or the job's is not on top", name)
		}
		if got.Get(clientsFile, "") != "" {
			t.Errorf("the %s names a file of the client", name)
		}
	}
}
