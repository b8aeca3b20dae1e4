package tez

import (
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/tezling/tezling/internal/base/conf"
	"github.com/tezling/tezling/internal/base/writable"
	"github.com/tezling/tezling/internal/submit/outputs"
	"github.com/tezling/tezling/internal/submit/plan"
)

// commitAtTheEnd replaces Hadoop's default, under which each task publishes its
// file at once, and a failed DAG leaves what looks like a result.
var commitAtTheEnd = settingMap{"mapreduce.fileoutputcommitter.algorithm.version": "1"}

func (c *compiler) addSource(s *sourceDecl) {
	to := c.connect(s.to)
	if to == nil {
		c.rejectStray("the source "+s.label(), s.to)
		return
	}
	n, name := to.node, c.invent(to.String())
	to.edges = []string{name}
	if s.format == "" && s.split == nil {
		n.Sources = append(n.Sources, plan.Source{Name: name, Input: c.describe(to, s.custom, nil)})
		return
	}
	if n.hasFile {
		c.reject("%s has two sources of files, and Tez allows only one; use AndPaths, or a vertex for each", n.Name)
	}
	n.hasFile = true
	if s.split != nil {
		n.Sources = append(n.Sources, plan.Source{Name: name, Input: c.describe(to, s.custom, nil)})
		c.splitLater(to, s)
		return
	}
	if slices.Contains(s.paths, "") {
		c.reject("%v: the input path is empty", to)
	}
	paths := make([]string, len(s.paths))
	for i, path := range s.paths {
		paths[i] = c.site.QualifyGlob(path)
	}
	// The AM's half of a source or sink may see nothing but its payload.
	given, spec := layered(c.inherited, n.Settings, s.settings), c.specOf(to, s)
	settings := layered(given, c.readerSettings(to, s, spec))
	source, err := c.site.FileSource(name, s.format, paths, settings)
	c.accept(to, err)
	n.Sources = append(n.Sources, source)
	if s.row != nil {
		c.surveyLater(to, s, spec, given, settings)
	}
}

func (s *sourceDecl) label() string {
	if s.format == "" {
		return className(s.custom)
	}
	return strings.Join(s.paths, ", ")
}

func (s *sinkDecl) label() string {
	if s.format == "" {
		return className(s.custom)
	}
	return s.dir
}

func (c *compiler) addSink(s *sinkDecl) {
	members := c.connectAll(s.from, "the sink "+s.label())
	if members == nil {
		return
	}
	subject, first := c.nameOf(s.from), members[0]
	sink := plan.Sink{Name: c.invent(first.String())}
	if s.format == "" {
		sink.Output = c.describe(subject, s.custom, nil)
	} else {
		sink = c.fileSink(sink.Name, s, members)
	}
	for _, from := range members {
		from.node.Sinks, from.edges = append(from.node.Sinks, sink), append(from.edges, sink.Name)
	}
	if len(members) > 1 {
		group := c.groupOf(s.from, members)
		group.Sinks = append(group.Sinks, sink.Name)
	}
}

func (c *compiler) fileSink(name string, s *sinkDecl, members []*terminal) plan.Sink {
	const markKey = "mapreduce.fileoutputcommitter.marksuccessfuljobs"
	subject, classes, format := c.nameOf(s.from), members[0].classes(), s.format
	own, keys := c.writerSettings(subject, s)
	settings := layered(commitAtTheEnd, c.inherited, s.settings, own)
	if len(members) == 1 { // a group's members share one descriptor
		settings = layered(commitAtTheEnd, c.inherited, members[0].node.Settings, s.settings, own)
	}
	switch {
	case s.row != nil:
		format = plan.LazyOutput
	case format == plan.TextOutput && (classes.Key == writable.Bytes.Class || classes.Value == writable.Bytes.Class):
		c.reject("%s: WriteText would print bytes and structs in hexadecimal; write them as tez.Text, or use WriteSequenceFiles", subject)
	}
	if s.onlyPartitions && len(s.spec.PartitionBy) == 0 {
		c.reject("%s: ReplacePartitions needs PartitionBy", subject)
	}
	markedByClient := s.unmarkedIfSkipped && c.site.Under(settings).Bool(markKey, true)
	if markedByClient {
		settings[markKey] = "false"
	}
	dir := c.claimDir(subject, s.dir)
	if s.replaces {
		dir = outputs.StagingDir(dir)
	}
	sink := c.siteUnder(members).FileSink(name, format, dir, classes.Key, classes.Value, settings)
	sink.Replaces, sink.MarkedByClient = s.replaces, markedByClient
	if s.onlyPartitions {
		sink.Partitions = keys
	}
	return sink
}

// isLike reports whether two sinks write their directories in the same way.
func (s *sinkDecl) isLike(other *sinkDecl) bool {
	a, b := *s, *other
	a.from, a.dir, a.settings = b.from, b.dir, b.settings
	return maps.Equal(s.settings, other.settings) && reflect.DeepEqual(a, b)
}

// siteUnder returns the site without the settings that the vertices have for
// themselves. In a payload that they share, the site's values would hide theirs.
func (c *compiler) siteUnder(members []*terminal) plan.Site {
	site := c.site
	site.Stated = maps.Clone(site.Stated)
	for _, member := range members {
		for key := range conf.New(member.node.Settings).Raw() {
			delete(site.Stated, key)
		}
	}
	return site
}

type outputDir struct {
	owner, given string
	prefix       string // of the qualified paths within it
}

// claimDir returns a sink's qualified directory, which no other sink may touch.
func (c *compiler) claimDir(owner, dir string) string {
	if dir == "" {
		c.reject("%s: the output directory is empty", owner)
		return ""
	}
	qualified := c.site.Qualify(dir)
	own := outputDir{owner, dir, qualified + "/"}
	for _, other := range c.dirs {
		if strings.HasPrefix(own.prefix, other.prefix) || strings.HasPrefix(other.prefix, own.prefix) {
			c.reject("%s writes to %s and %s to %s; each sink needs a separate directory, unless they are a tez.Union", other.owner, other.given, owner, dir)
		}
	}
	c.dirs = append(c.dirs, own)
	return qualified
}
