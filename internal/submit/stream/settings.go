package stream

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"regexp"
	"strconv"
	"strings"

	"github.com/tezling/tezling/child/ipo"
	"github.com/tezling/tezling/internal/base/conf"
	"github.com/tezling/tezling/internal/base/writable"
	"github.com/tezling/tezling/internal/shuffle"
	"github.com/tezling/tezling/internal/submit/plan"
	"github.com/tezling/tezling/internal/twins/mapred/streaming/typedbytes"
	"github.com/tezling/tezling/internal/twins/stock"
)

const (
	tez       = "org.apache.tez.mapreduce."
	mapred    = "org.apache.hadoop.mapred."
	streaming = "org.apache.hadoop.streaming."

	reducersKey     = "mapreduce.job.reduces"
	inputFormatKey  = "mapred.input.format.class"
	outputFormatKey = "mapred.output.format.class"
	combinerKey     = "mapred.combiner.class"
	mapKeyKey       = "mapreduce.map.output.key.class"
	mapValueKey     = "mapreduce.map.output.value.class"
	outputKeyKey    = "mapreduce.job.output.key.class"
	outputValueKey  = "mapreduce.job.output.value.class"
)

// shuffleSettings gives the names, after tez.runtime., under which an edge reads
// MapReduce's settings.
var shuffleSettings = map[string]string{
	"mapreduce.job.output.key.comparator.class":     "key.comparator.class",
	"mapreduce.job.output.group.comparator.class":   "key.secondary.comparator.class",
	"mapreduce.map.output.compress":                 "compress",
	"mapreduce.map.output.compress.codec":           "compress.codec",
	"mapreduce.task.io.sort.mb":                     "io.sort.mb",
	"mapreduce.task.io.sort.factor":                 "io.sort.factor",
	"mapreduce.map.sort.spill.percent":              "sort.spill.percent",
	"mapreduce.map.combine.minspills":               "combine.min.spills",
	"mapreduce.reduce.shuffle.parallelcopies":       "shuffle.parallel.copies",
	"mapreduce.reduce.shuffle.input.buffer.percent": "shuffle.fetch.buffer.percent",
	"mapreduce.reduce.shuffle.memory.limit.percent": "shuffle.memory.limit.percent",
	"mapreduce.reduce.shuffle.merge.percent":        "shuffle.merge.percent",
	"mapreduce.reduce.input.buffer.percent":         "task.input.post-merge.buffer.percent",
}

// framing is a value of --io.
type framing struct{ name, key, value string }

var framings = map[string]framing{
	"text":        {"Text", writable.Text.Class, writable.Text.Class},
	"keyonlytext": {"KeyOnlyText", writable.Text.Class, writable.Null.Class},
	"rawbytes":    {"RawBytes", writable.Bytes.Class, writable.Bytes.Class},
	"typedbytes":  {"TypedBytes", typedbytes.Type.Class, typedbytes.Type.Class},
}

var (
	javaClass    = regexp.MustCompile(`^org\.apache\.[\w.$]+$`)
	variableName = regexp.MustCompile(`^[A-Za-z_]\w*$`)
)

// jobConf collects a job's settings, and all that is wrong with them.
type jobConf struct {
	*conf.Conf
	catalog  *ipo.Catalog
	problems []error
}

func (c *jobConf) refuse(format string, args ...any) {
	c.problems = append(c.problems, fmt.Errorf(format, args...))
}

func (c *jobConf) setIfUnset(key, value string) {
	if _, ok := c.Lookup(key); !ok {
		c.Set(key, value)
	}
}

// setClass takes a name with or without its usual package. There is no JVM to
// hand over to, so the class must have a twin.
func (c *jobConf) setClass(key, kind, usualPackage, class string) {
	if !strings.Contains(class, ".") {
		class = usualPackage + class
	}
	c.Set(key, class)
	for known, twin := range c.catalog.All() {
		if known == class && twin.Kind() == kind {
			return
		}
	}
	c.refuse("the %s %s has no Go twin; `tezling supported` lists those that do", kind, class)
}

func (j Job) configure(site plan.Site, inputs []string, output string, files []plan.File) (*conf.Conf, error) {
	c := &jobConf{Conf: conf.New(j.Settings), catalog: stock.Catalog(nil, shuffle.Service{})}
	c.setIfUnset("tezling.mapreduce.classic", "true")
	c.setIfUnset("mapreduce.job.maps", "2")
	c.setIfUnset("mapreduce.tez.mroutput.file-name.prefix", "part")
	c.Set("mapred.mapper.new-api", "false")
	c.Set("mapred.reducer.new-api", "false")
	c.Set("mapreduce.output.fileoutputformat.outputdir", output)
	c.Set(conf.OwnClientKey, "true")
	c.setSubmitter(site, inputs, files)
	j.setSteps(c)
	j.setFramings(c)
	j.setFormats(c)
	j.setEnvironment(c)
	for from, to := range shuffleSettings {
		if value, ok := c.Lookup(from); ok {
			c.setIfUnset("tez.runtime."+to, value)
		}
	}
	return c.Conf, errors.Join(append(c.problems, c.Err())...)
}

func (j Job) setSteps(c *jobConf) {
	step := func(value, classKey, kind, pipe, stage string) {
		if javaClass.MatchString(value) {
			c.setClass(classKey, kind, "", value)
		} else if strings.TrimSpace(value) != "" {
			c.Set(classKey, streaming+pipe)
			c.Set("stream."+stage+".streamprocessor", url.QueryEscape(value))
		}
	}
	if strings.TrimSpace(j.Mapper) == "" {
		c.refuse("--mapper is empty")
	}
	step(j.Mapper, "mapred.mapper.class", "mapper", "PipeMapper", "map")
	if !javaClass.MatchString(j.Mapper) {
		c.Set("mapred.map.runner.class", streaming+"PipeMapRunner")
	}
	step(j.Combiner, combinerKey, "reducer", "PipeCombiner", "combine")

	if j.Reducers != nil {
		c.Set(reducersKey, strconv.Itoa(*j.Reducers))
	}
	switch j.Reducer {
	case "NONE":
		c.Set(reducersKey, "0")
	case "aggregate":
		c.Set("mapred.reducer.class", mapred+"lib.aggregate.ValueAggregatorReducer")
		c.Set(combinerKey, mapred+"lib.aggregate.ValueAggregatorCombiner")
	default:
		step(j.Reducer, "mapred.reducer.class", "reducer", "PipeReducer", "reduce")
	}
	c.setIfUnset(reducersKey, "1")
	if n := c.Int(reducersKey, 1); n < 0 {
		c.refuse("a job cannot have %d reducers", n)
	} else if n == 0 {
		c.Set("tez.mapreduce.is_map_processor", "true")
	}
	if _, ok := c.Lookup(combinerKey); ok {
		c.Set("tez.runtime.combiner.class", tez+"combine.MRCombiner")
	}
}

// setFramings chooses the format of each pipe, and with it the records' classes.
func (j Job) setFramings(c *jobConf) {
	pipe := func(name, class, suffix string) framing {
		key := "stream." + name
		id := cmp.Or(j.IO, c.Trimmed(key, "text"))
		f, ok := framings[strings.ToLower(id)]
		if !ok {
			c.refuse("%s is %q; set it to text, keyonlytext, rawbytes or typedbytes", key, id)
		}
		c.Set(key+class, streaming+"io."+f.name+suffix)
		return f
	}
	pipe("map.input", ".writer.class", "InputWriter")
	pipe("reduce.input", ".writer.class", "InputWriter")
	mapped, reduced := pipe("map.output", ".reader.class", "OutputReader"), pipe("reduce.output", ".reader.class", "OutputReader")
	if c.Int(reducersKey, 1) == 0 {
		reduced = mapped
	}
	c.setIfUnset(mapKeyKey, mapped.key)
	c.setIfUnset(mapValueKey, mapped.value)
	c.setIfUnset(outputKeyKey, reduced.key)
	c.setIfUnset(outputValueKey, reduced.value)
}

func (j Job) setFormats(c *jobConf) {
	c.setClass(inputFormatKey, "input format", mapred, cmp.Or(j.InputFormat, "TextInputFormat"))
	c.setClass(outputFormatKey, "output format", mapred, cmp.Or(j.OutputFormat, "TextOutputFormat"))
	for _, key := range []string{inputFormatKey, outputFormatKey} {
		if class := c.Get(key, ""); strings.HasPrefix(class, "org.apache.hadoop.mapreduce.") {
			c.refuse("Streaming takes the formats of org.apache.hadoop.mapred, not %s", class)
		}
	}
	if j.LazyOutput {
		c.Set("mapreduce.output.lazyoutputformat.outputformat", c.Get(outputFormatKey, ""))
		c.Set(outputFormatKey, mapred+"lib.LazyOutputFormat")
	}
	if j.Partitioner != "" {
		c.setClass("mapred.partitioner.class", "partitioner", mapred+"lib.", j.Partitioner)
	}
}

func (j Job) setEnvironment(c *jobConf) {
	const listKey = "stream.addenvironment"
	list := strings.TrimSpace(c.Get(listKey, "") + " HADOOP_ROOT_LOGGER=") // as Hadoop's client has it
	c.setIfUnset("SHELL", "/bin/bash")
	for _, pair := range j.Env {
		switch name, value, ok := strings.Cut(pair, "="); {
		case !ok || !variableName.MatchString(name):
			c.refuse("--cmdenv %q is not NAME=VALUE", pair)
		case strings.Contains(value, " "): // the list would cut it, but every setting is a variable too
			c.Set(name, value)
		default:
			list += " " + pair
		}
	}
	c.Set(listKey, strings.TrimSpace(list))
	for _, key := range []string{"mapreduce.map.env", "mapreduce.reduce.env", "mapred.child.env"} {
		if _, ok := c.Lookup(key); ok {
			c.refuse("%s is not applied; use --cmdenv", key)
		}
	}
}
