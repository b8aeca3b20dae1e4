package conf

import (
	"archive/zip"
	"bytes"
	"compress/zlib"
	"flag"
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"
	"google.golang.org/protobuf/proto"
	"pgregory.net/rapid"

	"github.com/tezling/tezling/internal/wire/pb/tezpb"
)

func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "1") // the command line may still choose another
	m.Run()
}

func write(t testing.TB, path, content string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(content), 0o644); err != nil {
		t.Fatal(err)
	}
}

// site returns an XML file of keys and values, given in turn.
func site(settings ...string) string {
	text := "<configuration>"
	for kv := range slices.Chunk(settings, 2) {
		text += fmt.Sprintf("<property><name>%s</name><value>%s</value></property>", kv[0], kv[1])
	}
	return text + "</configuration>"
}

func marshal(t testing.TB, settings ...string) []byte {
	t.Helper()
	var message tezpb.Configuration
	for kv := range slices.Chunk(settings, 2) {
		message.ConfKeyValues = append(message.ConfKeyValues, &tezpb.PlanKeyValuePair{Key: &kv[0], Value: &kv[1]})
	}
	data, err := proto.Marshal(&message)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

// container returns a working directory whose tez-conf.pb holds settings.
func container(t testing.TB, settings ...string) string {
	dir := t.TempDir()
	write(t, filepath.Join(dir, "tez-conf.pb"), string(marshal(t, settings...)))
	return dir
}

func jar(t testing.TB, name, content string) string {
	t.Helper()
	var out bytes.Buffer
	archive := zip.NewWriter(&out)
	entry, err := archive.Create(name)
	if err == nil {
		_, err = entry.Write([]byte(content))
	}
	if err != nil || archive.Close() != nil {
		t.Fatal(err)
	}
	return out.String()
}

func zlibPayload(message []byte) []byte {
	var out bytes.Buffer
	w := zlib.NewWriter(&out)
	_, _ = w.Write(message)
	_ = w.Close()
	return out.Bytes()
}

func mustPayload(t testing.TB, base Source, payload []byte) *Conf {
	t.Helper()
	c, err := WithPayload(base, payload)
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func mustLoad(t testing.TB, dir, classpath string) *Conf {
	t.Helper()
	c, err := Load(dir, classpath, nil)
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func wantRaw(t *testing.T, c *Conf, want map[string]string) {
	t.Helper()
	if diff := cmp.Diff(want, maps.Collect(c.Raw())); diff != "" || c.Err() != nil {
		t.Errorf("error %v; settings (-want +got):\n%s", c.Err(), diff)
	}
}

func wantError(t *testing.T, err error, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) {
			t.Errorf("got error %v, want one that mentions %q", err, part)
		}
	}
}

func TestCopiesAreIndependent(t *testing.T) {
	base := New(map[string]string{"a": "base", "b": "${a}"})
	over := Over(base)
	foreign := Over(struct{ Source }{base})
	base.Set("c", "later")
	over.Set("a", "over")
	foreign.Set("a", "foreign")
	wantRaw(t, base, map[string]string{"a": "base", "b": "${a}", "c": "later"})
	wantRaw(t, over, map[string]string{"a": "over", "b": "${a}"})
	if got := base.Get("b", "") + over.Get("b", "") + foreign.Get("b", ""); got != "baseoverforeign" {
		t.Errorf("each copy should expand with its own values, got %q", got)
	}
	wantRaw(t, Over(nil), map[string]string{})
	wantRaw(t, Over((*Conf)(nil)), map[string]string{})
}

func TestConcurrentUse(t *testing.T) {
	base := New(map[string]string{"bad": "x"})
	var group sync.WaitGroup
	for i := range 8 {
		group.Go(func() {
			key := fmt.Sprint("k", i)
			base.Set(key, "1")
			c := Over(base)
			base.Set(key, "2")
			if got := c.Int(key, 0) + base.Int("bad", 10); got != 11 {
				t.Errorf("got %d, want 11", got)
			}
		})
	}
	group.Wait()
}

func TestErrKeepsTheFirstCauseToItself(t *testing.T) {
	c := New(map[string]string{"first": "1.5", "second": "x"})
	if got := c.Int("first", 3) + c.Int("second", 4); got != 7 {
		t.Errorf("got %d, want the defaults", got)
	}
	wantError(t, c.Err(), "first", `"1.5"`)
	if err := Over(c).Err(); err != nil {
		t.Errorf("a copy inherited %v", err)
	}
}

func TestCurrentNameWinsWhereOrderIsAccidental(t *testing.T) {
	const old, current = "mapred.reduce.tasks", "mapreduce.job.reduces"
	both := map[string]string{old: "1", current: "2"}
	for name, c := range map[string]*Conf{
		"New":           New(both),
		"EncodePayload": mustPayload(t, nil, EncodePayload(both)),
		"tez-conf.pb":   mustLoad(t, container(t, current, "2", old, "1"), ""),
	} {
		if got := c.Int(old, 0); got != 2 {
			t.Errorf("%s: got %d, want 2", name, got)
		}
	}
}

func TestClasspath(t *testing.T) {
	dir := container(t, "job", "1")
	for name, content := range map[string]string{
		"lib/hadoop-common-3.4.2.jar":      jar(t, "core-default.xml", site("core", "jar", "site", "jar")),
		"lib/hadoop-hdfs-client-3.4.2.jar": "never opened",
		"lib/hadoop-client-api-3.4.2.jar":  jar(t, "hdfs-default.xml", site("hdfs", "shaded")),
		"hadoop-yarn-api.jar":              jar(t, "yarn-default.xml", site("yarn", "named")),
		"first/core-site.xml":              site("site", "first"),
		"second/core-site.xml":             site("site", "second", "shadowed", "1"),
		"lib/mapred-site.xml":              site("beside the jars", "1"),
		"yarn-site.xml":                    site("working", "directory"),
	} {
		write(t, filepath.Join(dir, name), content)
	}
	c := mustLoad(t, dir, "absent/*:absent/hadoop-common.jar:lib/*:first/:"+dir+"/second:hadoop-yarn-api.jar:")
	files := map[string]string{"core": "jar", "hdfs": "shaded", "yarn": "named", "site": "first", "working": "directory", "job": "1"}
	wantRaw(t, c, files)
	wantRaw(t, c.Early(), map[string]string{"site": "first", "working": "directory", "job": "1"})
}

func TestJarsOpenOnlyWhenNeeded(t *testing.T) {
	dir := container(t, "job", "1")
	write(t, filepath.Join(dir, "hadoop-common-3.jar"), "not a jar")
	c := mustLoad(t, dir, "*")
	early := c.Early()
	if got := c.Int("job", 0) + c.Int("tez.unset", 2) + early.Int("unset", 4); got != 7 || c.Err() != nil || early.Err() != nil {
		t.Errorf("got %d with errors %v and %v", got, c.Err(), early.Err())
	}
	wantError(t, c.Preload(), "hadoop-common-3.jar")
	c.Lookup("unset")
	wantError(t, c.Err(), "hadoop-common-3.jar")
}

func TestLoadErrors(t *testing.T) {
	for want, files := range map[string]map[string]string{
		"includes itself":        {"core-site.xml": `<c><include href="core-site.xml"/></c>`},
		"scheme ftp":             {"core-site.xml": `<c><include href="ftp:a.xml"/></c>`},
		"inner.xml: XML syntax":  {"core-site.xml": `<c><include href="inner.xml"/></c>`, "inner.xml": "<c>"},
		"save the file as UTF-8": {"core-site.xml": `<?xml version="1.0" encoding="runes"?><c/>`},
		"tez-conf.pb is damaged": {"tez-conf.pb": "\x0a\x05"},
	} {
		dir := container(t)
		for name, content := range files {
			write(t, filepath.Join(dir, name), content)
		}
		_, err := Load(dir, dir, nil)
		wantError(t, err, want)
	}
	_, err := Load(t.TempDir(), "", nil)
	wantError(t, err, "tez-conf.pb")
}

func TestEntityExpansionIsLimited(t *testing.T) {
	file := func(name string, uses int) string {
		return `<!DOCTYPE c [<!ENTITY ` + name + ` "` + strings.Repeat("x", 128<<10) + `">]>` + site("a", strings.Repeat("&"+name+";", uses))
	}
	dir := t.TempDir()
	write(t, filepath.Join(dir, "full.xml"), file("e", 128))
	for _, content := range []string{
		file("e", 40_000), // 5 GB
		file("e", 129),
		`<?xml version="1.0" encoding="latin1"?>` + file("\xe9", 129),
		`<c><include href="full.xml"/><include href="full.xml"/></c>`,
	} {
		write(t, filepath.Join(dir, "core-site.xml"), content)
		_, err := LoadDirs(dir)
		wantError(t, err, "limit of 16 MiB")
	}
	write(t, filepath.Join(dir, "core-site.xml"), `<c><include href="full.xml"/></c>`)
	if c, err := LoadDirs(dir); err != nil || len(c.Get("a", "")) != maxExpansion {
		t.Errorf("a file at the limit gives %v", err)
	}
}

// Java may trust other certificates, so nothing says whether it would take the fallback.
func TestIncludeFromAnUntrustedServerFails(t *testing.T) {
	server, dir := httptest.NewTLSServer(http.NotFoundHandler()), t.TempDir()
	defer server.Close()
	write(t, filepath.Join(dir, "core-site.xml"), `<c><include href="`+server.URL+`"><fallback/></include></c>`)
	_, err := LoadDirs(dir)
	wantError(t, err, "certificate")
}

func TestLoadDirs(t *testing.T) {
	hadoop, tez := t.TempDir(), t.TempDir()
	write(t, filepath.Join(hadoop, "yarn-site.xml"), site("a", "yarn", "b", "yarn"))
	write(t, filepath.Join(tez, "tez-site.xml"), site("b", "tez"))
	c, err := LoadDirs(hadoop, "", tez)
	if err != nil {
		t.Fatal(err)
	}
	wantRaw(t, c, map[string]string{"a": "yarn", "b": "tez"})
}

func TestPayloadRoundTrip(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		want := rapid.MapOf(rapid.StringMatching(`[a-z.é]{0,9}`), rapid.String()).Draw(r, "pairs")
		want["long"] = strings.Repeat("x", rapid.IntRange(0, 3*snappyChunk).Draw(r, "length"))
		var flat []string
		for key, value := range want {
			flat = append(flat, key, value)
		}
		for _, payload := range [][]byte{EncodePayload(want), zlibPayload(marshal(t, flat...))} {
			c, err := WithPayload(nil, payload)
			if err != nil || !maps.Equal(want, maps.Collect(c.Raw())) {
				r.Fatalf("payload %x came back changed: %v", payload, err)
			}
		}
	})
}

func TestTez09PayloadStandsAlone(t *testing.T) {
	dir := container(t, "job", "1")
	write(t, filepath.Join(dir, "core-site.xml"), site("site", "2"))
	base, err := Load(dir, ".", map[string]string{"option": "3"})
	if err != nil {
		t.Fatal(err)
	}
	c := mustPayload(t, base, zlibPayload(marshal(t, "own", "${option} ${job}")))
	wantRaw(t, c, map[string]string{"own": "${option} ${job}"})
	if got, want := c.Get("own", ""), "3 ${job}"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestCutPayloadFails(t *testing.T) {
	for _, payload := range [][]byte{EncodePayload(map[string]string{"a": "1"}), zlibPayload(marshal(t, "a", "1"))} {
		for n := 1; n < len(payload); n++ {
			if _, err := WithPayload(nil, payload[:n]); err == nil && string(payload[:n]) != snappyHeader {
				t.Errorf("no error for %x", payload[:n])
			}
		}
	}
}

func FuzzPayload(f *testing.F) {
	f.Add(EncodePayload(map[string]string{"a": "${b}", "b": "${env.C:-1}"}))
	f.Add(zlibPayload(marshal(f, "a", "1")))
	f.Fuzz(func(t *testing.T, payload []byte) {
		c, err := WithPayload(nil, payload)
		if err != nil {
			return
		}
		for key := range c.Raw() {
			ask(c, key)
		}
		pairs := maps.Collect(c.Raw())
		wantRaw(t, mustPayload(t, nil, EncodePayload(pairs)), pairs)
	})
}

// FuzzDecodePairs holds the hand-written decoder to the generated one.
func FuzzDecodePairs(f *testing.F) {
	f.Add(append(marshal(f, "a", "1", "", ""), 0x12, 1, 0, 0x18, 5))
	f.Fuzz(func(t *testing.T, data []byte) {
		got, err := decodePairs(data)
		var message tezpb.Configuration
		if proto.Unmarshal(data, &message) != nil {
			return
		}
		same := slices.EqualFunc(got, message.ConfKeyValues, func(p pair, kv *tezpb.PlanKeyValuePair) bool {
			return p == pair{kv.GetKey(), kv.GetValue()}
		})
		if err != nil || !same {
			t.Errorf("got %q, %v; want %v", got, err, &message)
		}
	})
}

func FuzzXML(f *testing.F) {
	f.Add([]byte(`<?xml version="1.0" encoding="latin1"?><!DOCTYPE c [<!ENTITY e "1">]>` + site("a", "&e;")))
	f.Fuzz(func(t *testing.T, data []byte) {
		r := resource{settings: settings{}, includes: maxIncludes} // so that it opens no file
		if err := r.parse(&document{"fuzz.xml", data}); err != nil {
			wantError(t, err, "fuzz.xml")
		}
	})
}

func hiveSized() []string {
	var settings []string
	for i := range 3000 {
		settings = append(settings, fmt.Sprint("hive.some.long.setting.name.", i), fmt.Sprint("value ", i*i))
	}
	return settings
}

func BenchmarkLoad(b *testing.B) {
	dir := container(b, hiveSized()...)
	write(b, filepath.Join(dir, "core-site.xml"), site(hiveSized()[:100]...))
	for i := range 200 {
		write(b, filepath.Join(dir, "lib", fmt.Sprint(i, ".jar")), "")
	}
	for b.Loop() {
		mustLoad(b, dir, ".:lib/*").Early().Get("hadoop.rpc.protection", "")
	}
}

func BenchmarkWithPayload(b *testing.B) {
	payload := EncodePayload(maps.Collect(mustPayload(b, nil, zlibPayload(marshal(b, hiveSized()...))).Raw()))
	for b.Loop() {
		mustPayload(b, nil, payload)
	}
}

// BenchmarkPreload reads the defaults from the jars on CLASSPATH.
func BenchmarkPreload(b *testing.B) {
	classpath := os.Getenv("CLASSPATH")
	if classpath == "" {
		b.Skip("set CLASSPATH to the output of: scripts/minicluster.sh classpath")
	}
	dir := container(b)
	for b.Loop() {
		if err := mustLoad(b, dir, classpath).Preload(); err != nil {
			b.Fatal(err)
		}
	}
}
