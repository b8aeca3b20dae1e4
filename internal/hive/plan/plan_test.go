package plan

import (
	"bytes"
	"compress/zlib"
	"encoding/base64"
	"errors"
	"strings"
	"testing"

	"github.com/tezling/tezling/child/ipo"
	"github.com/tezling/tezling/internal/base/conf"
)

const head = `version:1 query_id:"q" name:"Map 1" `

func pack(text string) string {
	var packed bytes.Buffer
	w := zlib.NewWriter(&packed)
	_, _ = w.Write([]byte(text))
	_ = w.Close()
	return base64.StdEncoding.EncodeToString(packed.Bytes())
}

func settingsWith(export string) *conf.Conf {
	return conf.New(map[string]string{
		"__hive.context.name": "Map 1", "hive.query.id": "q", "hive.exec.plan": "hdfs://nn/scratch/plan",
		"/scratch/plan/map.xml": pack("TS_\xb0 FIL_1\xb2"), exportKey + "Map 1": export,
	})
}

func TestPlansThatJavaMustRun(t *testing.T) {
	for name, c := range map[string]struct{ export, code, reason string }{
		"refused":          {pack(head + `refusal{code:"HIVE_FUNCTION" reason:"no twin"}`), ipo.ReasonHiveFunction, "no twin"},
		"an unknown code":  {pack(head + `refusal{code:"OTHER" reason:"no twin"}`), ipo.ReasonHivePlan, "no twin"},
		"a later version":  {pack(`version:2`), ipo.ReasonHivePlan, "version 2"},
		"an unknown field": {pack(head + `root{novelty:1}`), ipo.ReasonHivePlan, "novelty"},
		"another query":    {pack(`version:1 query_id:"old" name:"Map 1"`), ipo.ReasonHivePlan, "another query"},
		"stale":            {pack(head + `root{id:"TS_0" scan{} children{id:"FIL_1"}}`), ipo.ReasonHivePlan, "no operator FIL_1"},
		"too deep":         {pack(head + "root{" + strings.Repeat("children{", 2*maxDepth)), ipo.ReasonHivePlan, "depth"},
		"too large":        {pack(strings.Repeat(" ", maxSize+1)), ipo.ReasonHivePlan, "64 MiB"},
		"not packed":       {head, ipo.ReasonHivePlan, "cannot be read"},
	} {
		_, err := new(Loader).Load(settingsWith(c.export))
		if got, ok := errors.AsType[*ipo.Unsupported](err); !ok || got.Code != c.code || !strings.Contains(got.Reason, c.reason) {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestKeptPlanServesOnlyItsQuery(t *testing.T) {
	var loader Loader
	settings := settingsWith(pack(head + `root{id:"TS_0" scan{} children{id:"FIL_12"}}`))
	first, err := loader.Load(settings)
	if err != nil {
		t.Fatal(err)
	}
	if again, err := loader.Load(settings); again != first || err != nil {
		t.Errorf("the plan was not kept: %v", err)
	}
	settings.Set("hive.query.id", "next")
	if _, err := loader.Load(settings); err == nil {
		t.Error("the next query got the plan")
	}
}

func FuzzLoad(f *testing.F) {
	f.Add(head + `root{id:"TS_0" scan{columns{name:"a" type:"int"}} children{id:"FIL_12" filter{type:"boolean" column:0}}}`)
	f.Fuzz(func(t *testing.T, text string) {
		_, err := new(Loader).Load(settingsWith(pack(text)))
		if _, ok := errors.AsType[*ipo.Unsupported](err); err != nil && !ok {
			t.Errorf("a bad plan fails the task: %v", err)
		}
	})
}
