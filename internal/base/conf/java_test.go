package conf

import (
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"

	"github.com/tezling/tezling/internal/testkit/minicluster"
)

// scenario is a container for Java and Go to load alike.
type scenario struct {
	name      string
	site      map[string]string // DIR stands for the files' own directory
	container []string          // keys and values, in turn
	payload   map[string]string
	keys      []string // to ask for, besides the payload's
	broken    bool
}

func scenarios(t *testing.T) []scenario {
	core := func(name, content string) scenario {
		return scenario{name: name, site: map[string]string{"core-site.xml": content}, keys: []string{"a", "b", "c"}}
	}
	broken := func(name, content string) scenario {
		s := core(name, content)
		s.broken = true
		return s
	}
	utf16 := func(order unicode.Endianness) string {
		text, err := unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(`<?xml version="1.0" encoding="UTF-16"?>` + site("a", "日本😀"))
		if err != nil {
			t.Fatal(err)
		}
		return text
	}
	const open = `<configuration xmlns:xi="http://www.w3.org/2001/XInclude">`
	server, nobody := includeServer(t), deadServer()
	withFallback := func(href string) string {
		return open + `<xi:include href="` + href + `"><xi:fallback><property name="a" value="fallback"/></xi:fallback></xi:include></configuration>`
	}
	return []scenario{
		{name: "values", payload: numbered(values())},
		{name: "variables", payload: variables()},
		deprecations(),
		{
			name: "layers",
			site: map[string]string{
				"core-site.xml": `<configuration>
					<property><name>a</name><value>core</value><final>true</final></property>
					<property><name>a</name><value>again</value></property>
					<property><name>b</name><final>true</final></property>
					<property><name>c</name><value>core</value><final> true</final></property>
					<property name="d" value="core" final="true"/>
					<property name="tez.e" value="core" final="true"/>
					<property><name>dfs.replication</name><value>9</value></property>
					<property><name>fs.default.name</name><value>hdfs://old</value></property>
					<property><name>io.file.buffer.size</name><value></value></property>
					</configuration>`,
				"hdfs-site.xml":   site("a", "hdfs", "b", "hdfs", "c", "hdfs", "tez.e", "hdfs", "j", "hdfs", "dfs.block.size", "64m"),
				"mapred-site.xml": site("mapreduce.job.end-notification.max.attempts", "99", "f", "mapred"),
				"yarn-site.xml":   site("f", "yarn", "j", "yarn"),
				"tez-site.xml":    site("g", "tez"),
			},
			container: []string{"d", "container", "h", "container", " i ", "container"},
			payload:   map[string]string{"h": "payload"},
			keys: []string{"a", "b", "c", "d", "tez.e", "f", "g", "i", " i", "j", "dfs.replication", "fs.defaultFS", "fs.default.name",
				"io.file.buffer.size", "dfs.blocksize", "hadoop.tmp.dir", "fs.s3a.buffer.dir", "mapreduce.job.end-notification.max.attempts"},
		},
		{
			name: "includes",
			site: map[string]string{
				"core-site.xml": open + `<xi:include href="sub/a.xml"/>
					<xi:include href="DIR/b.xml"><xi:fallback><property name="b" value="unused"/></xi:fallback></xi:include>
					<xi:include href="file://DIR/c.xml"/>
					<xi:include href="absent.xml"><xi:fallback><property name="d" value="fallback"/></xi:fallback></xi:include>
					</configuration>`,
				"sub/a.xml": open + `<property name="a" value="1"/><xi:include href="e.xml"/></configuration>`,
				"b.xml":     site("b", "2"), "c.xml": site("c", "3"), "e.xml": site("e", "classpath"), "sub/e.xml": site("e", "sibling"),
			},
			keys: []string{"a", "b", "c", "d", "e"},
		},
		core("byte order mark", "\uFEFF<?xml version='1.0' encoding='utf-8'?>\r\n"+site("a", "é\r\nx")),
		core("UTF-16 little-endian", utf16(unicode.LittleEndian)),
		core("UTF-16 big-endian", utf16(unicode.BigEndian)),
		core("Latin-1", `<?xml version="1.0" encoding="ISO-8859-1"?>`+site("a", "\xe9\x80")),
		core("windows-1252", `<?xml version="1.0" encoding="windows-1252"?>`+site("a", "\xe9\x80")),
		core("ASCII", `<?xml version="1.0" encoding="ascii"?>`+site("a", "x")),
		core("UTF8", `<?xml version="1.0" encoding="UTF8"?>`+site("a", "é")),
		core("GB2312", `<?xml version="1.0" encoding="GB2312"?>`+site("a", "\xd6\xd0")),
		core("Shift_JIS", `<?xml version="1.0" encoding="Shift_JIS"?>`+site("a", "\x93\xfa")),
		core("markup", site("\n a\n", " x<!-- y --><![CDATA[<&>]]>&amp;&#233; ", "b", " ", "c", "<i>nested</i>")),
		core("attributes", "<configuration><property name='a' value=''/><property name='b' value='x\n\ty'/></configuration>"),
		core("entities", `<!DOCTYPE configuration [<!ENTITY host "nn1"> <!ENTITY port '80'>]>`+site("a", "&host;:&port;")),
		core("include by HTTP", withFallback(server+"/site.xml?v=1#part")),
		core("include by the longest redirect", withFallback(server+"/hops/19")),
		core("include from no server", withFallback(nobody+"/site.xml")),
		core("include from no server with TLS", withFallback(strings.Replace(nobody, "http", "https", 1))),
		core("include of a scheme that Java lacks", withFallback("hdfs:///site.xml")),
		broken("include from no server, with no fallback", open+`<xi:include href="`+nobody+`"/></configuration>`),
		broken("include that the server lacks", withFallback(server+"/absent.xml")),
		broken("include by too long a redirect", withFallback(server+"/hops/20")),
		broken("include redirected to no server", withFallback(server+"/to?url="+nobody)),
		broken("include redirected to TLS", withFallback(server+"/to?url="+strings.Replace(nobody, "http", "https", 1))),
		broken("two DOCTYPEs", `<!DOCTYPE configuration><!DOCTYPE configuration>`+site("a", "1")),
		broken("empty file", ""),
		broken("cut file", site("a", "1")[:40]),
		broken("bare ampersand", site("a", "x&y")),
		broken("Latin-1 undeclared", site("a", "caf\xe9 x")),
		broken("missing include", open+`<xi:include href="absent.xml"/></configuration>`),
	}
}

// includeServer returns the URL of a server whose site.xml includes a second file.
func includeServer(t *testing.T) string {
	mux := http.NewServeMux()
	mux.HandleFunc("/site.xml", func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprintf(w, `<configuration><property name="a" value="served"/><include href="http://%s/inner.xml"/></configuration>`, r.Host)
	})
	mux.HandleFunc("/inner.xml", func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, site("b", "é")) })
	mux.HandleFunc("/to", func(w http.ResponseWriter, r *http.Request) {
		http.Redirect(w, r, r.FormValue("url"), http.StatusFound)
	})
	mux.HandleFunc("/hops/{n}", func(w http.ResponseWriter, r *http.Request) {
		next := "/site.xml"
		if n, _ := strconv.Atoi(r.PathValue("n")); n > 1 {
			next = strconv.Itoa(n - 1)
		}
		http.Redirect(w, r, next, http.StatusMovedPermanently)
	})
	server := httptest.NewServer(mux)
	t.Cleanup(server.Close)
	return server.URL
}

// deadServer returns the URL of a server that has stopped.
func deadServer() string {
	server := httptest.NewServer(http.NotFoundHandler())
	server.Close()
	return server.URL
}

func values() []string {
	fixed := []string{"", " ", " 12\n", "+5", "-0", "007", "0x1F", "-0X1f", "+0x1", "0x-1", "0x", "0xFFFFFFFF", "1_000", "0b1",
		"2147483647", "2147483648", "-2147483648", "9223372036854775807", "9223372036854775808", "-0x8000000000000000",
		"١٢٣", "１２k", "\u00a01", "1.5", ".5f", "5.D", "1e3", "1e999", "0x1p3", "0x1p3f", "NaN", "nan", "Infinity", "-Infinity", "inf",
		"TRUE", " False ", "yes", "64k", "64K", "1 g", "1gb", "8e", "-8e", "7E", "k", "1500us", "2S", "3 s", "1d", "5M", "1.5h", "-1ms",
		"a, b ,,c,,", ",a", ",", "a\nb", "a,\n b", "a\n\nb", "a\r\nb", "a\n,b", "a,\vb", "a b"}
	random := rapid.StringMatching(`[ +-]{0,2}(0x)?[0-9a-f.]{0,5}[kmgsnudfpeE, \n]{0,2}[0-9]?`)
	for seed := range 500 {
		fixed = append(fixed, random.Example(seed))
	}
	return fixed
}

func numbered(values []string) map[string]string {
	pairs := map[string]string{}
	for i, value := range values {
		pairs[fmt.Sprint("k", i)] = value
	}
	return pairs
}

func variables() map[string]string {
	cases := []string{"${a}${b}", "${absent}${a}", "${a}${absent}${a}", "${${name}}", "$${a}", "${ a}", "${}", "${a", "${self}",
		"${ping}", "${from.option}", "${user.name}", "${user.home}", "${java.io.tmpdir}", "${file.separator}", "${fs.default.name}",
		"${env.FULL}", "${env.ABSENT}", "${env.EMPTY}", "${env.EMPTY-d}", "${env.EMPTY:-d}", "${env.ABSENT-d-e}", "${env.ABSENT:-}",
		"${env.FULL:-d}", "${env.ABSENT:-${a}}", "${env.SETTING}", "${env.}", "${env.-d}", "${absent:-d}",
		strings.Repeat("${a}", 19), strings.Repeat("${a}", 20)}
	random := rapid.SliceOfN(rapid.SampledFrom([]string{"${", "${", "}", "}", "$", "{", " ", "a", "name", "self", "env.FULL", ":-"}), 1, 10)
	for seed := range 500 {
		cases = append(cases, strings.Join(random.Example(seed), ""))
	}
	pairs := numbered(cases)
	maps.Copy(pairs, map[string]string{"a": "1", "b": "${a}2", "name": "a", "self": "x${self}", "ping": "${pong}", "pong": "${ping}",
		"from.option": "hidden", "env.SETTING": "not from the environment"})
	return pairs
}

func deprecations() scenario {
	s := scenario{name: "deprecated keys", payload: map[string]string{"mapreduce.job.reduces": "3"}}
	for _, old := range slices.Sorted(maps.Keys(renamed())) {
		s.container = append(s.container, old, "set as "+currentName(old))
		s.keys = append(s.keys, old, currentName(old))
	}
	return s
}

func (s scenario) write(t *testing.T) string {
	dir := container(t, s.container...)
	for name, content := range s.site {
		write(t, filepath.Join(dir, "conf", name), strings.ReplaceAll(content, "DIR", filepath.Join(dir, "conf")))
	}
	write(t, filepath.Join(dir, "payload"), string(EncodePayload(s.payload)))
	write(t, filepath.Join(dir, "keys"), strings.Join(slices.AppendSeq(s.keys, maps.Keys(s.payload)), "\n"))
	return dir
}

// ask mirrors the oracle's method of the same name.
func ask(base *Conf, key string) []string {
	var answers []string
	for _, get := range []func(c *Conf) any{
		func(c *Conf) any { return c.Get(key, "unset ${from.option}") },
		func(c *Conf) any { return c.Trimmed(key, "unset") },
		func(c *Conf) any { return c.Int(key, 7) },
		func(c *Conf) any { return c.Int64(key, 7) },
		func(c *Conf) any {
			if f := c.Float(key, 7); !math.IsNaN(f) {
				return int64(math.Float64bits(f))
			}
			return int64(0x7ff8) << 48
		},
		func(c *Conf) any { return fmt.Sprint(c.Bool(key, true), c.Bool(key, false)) },
		func(c *Conf) any { return c.Bytes(key, 7) },
		func(c *Conf) any {
			return max(-1<<40, min(c.Duration(key, 7*time.Millisecond, time.Millisecond).Milliseconds(), 1<<40))
		},
		func(c *Conf) any {
			items := c.Strings(key, "unset")
			return fmt.Sprintf("%d:%s", len(items), strings.Join(items, "|"))
		},
	} {
		c := Over(base)
		answer := get(c)
		if c.Err() != nil {
			answer = "error"
		}
		answers = append(answers, fmt.Sprint(answer))
	}
	return answers
}

func TestAgreesWithJava(t *testing.T) {
	t.Setenv("FULL", "full")
	t.Setenv("EMPTY", "")
	all := scenarios(t)
	var dirs []string
	for _, s := range all {
		dirs = append(dirs, s.write(t))
	}
	var java struct {
		Classpath string
		Results   []struct {
			Error   string
			Raw     map[string]string
			Payload []byte
			Answers map[string][]string
		}
	}
	if err := json.Unmarshal(minicluster.Java(t, nil, "tezling.conf.Oracle", dirs...), &java); err != nil {
		t.Fatal(err)
	}
	for i, s := range all {
		t.Run(s.name, func(t *testing.T) {
			want, classpath := java.Results[i], "conf:"+java.Classpath
			c, err := Load(dirs[i], classpath, map[string]string{"from.option": "option"})
			if (err != nil) != s.broken || (want.Error != "") != s.broken {
				t.Fatalf("broken is %v, but Go says %v and Java %q", s.broken, err, want.Error)
			}
			if s.broken {
				if !strings.Contains(err.Error(), "core-site.xml") {
					t.Errorf("%q does not name the file", err)
				}
				return
			}
			c = mustPayload(t, c, EncodePayload(s.payload))
			if diff := cmp.Diff(want.Raw, maps.Collect(c.Raw())); diff != "" {
				t.Errorf("Raw (-Java +Go):\n%s", diff)
			}
			if diff := cmp.Diff(want.Raw, maps.Collect(mustPayload(t, nil, want.Payload).Raw())); diff != "" {
				t.Errorf("Java's payload (-Java +Go):\n%s", diff)
			}
			if len(want.Answers) == 0 {
				t.Error("Java answered nothing")
			}
			for key, answers := range want.Answers {
				if got := ask(c, key); !slices.Equal(got, answers) {
					t.Errorf("%s = %q:\n  Go %q\nJava %q", key, want.Raw[key], got, answers)
				}
			}
		})
	}
}
