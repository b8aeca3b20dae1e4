// Package conf gives a task its settings, with the semantics of Hadoop's
// Configuration class. The container loads them once; each task, input and
// output then adds a private layer. From lowest to highest priority:
//
//	*-default.xml, *-site.xml   on the classpath     Load
//	tez-conf.pb                 from the client      Load
//	the task's overrides        from the AM          Over, Set
//	a user payload              from the DAG         WithPayload
//
// Values are stored as written, and ${name} is expanded at each lookup. A
// deprecated key and its current name are one setting. A final parameter binds
// only the XML files that come after it, as in Hadoop.
//
// A payload is a tezpb.Configuration inside one of two wrappers: a zlib stream
// (Tez 0.9), or a snappy-java stream (Tez 0.10 and later):
//
//	82 'SNAPPY' 00 | i32 1 | i32 1 | { i32 length | raw Snappy block }...
package conf

import (
	"iter"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/tezling/tezling/internal/base/javalang"
)

// Source is a readable set of settings.
type Source interface {
	// Lookup returns a setting with its variables expanded.
	Lookup(key string) (string, bool)
	// Raw yields every setting, unexpanded.
	Raw() iter.Seq2[string, string]
}

// Conf is a set of settings, safe for concurrent use. A getter that meets a
// malformed value returns its default and leaves the cause in [Conf.Err].
type Conf struct {
	files      files             // beneath the layers
	properties map[string]string // the JVM's -D options
	path       *classpath        // where the files came from; may be nil

	mu      sync.RWMutex
	top     *layer
	ownsTop bool // no other Conf sees top, so Set may write to it
	err     error
}

// layer holds values under their current names. A deprecated name that was set
// is there too, only so that Raw lists it.
type layer struct {
	pairs map[string]string
	below *layer
	// source keeps a payload in the cache, if the pairs are its.
	source *decoded
}

func (l *layer) set(key, value string) {
	key = javalang.Trim(key)
	l.pairs[key] = value
	if name := currentName(key); name != key {
		l.pairs[name] = value
	}
}

// New returns a Conf that holds only pairs. Where a setting is given under
// both its names, the current name wins.
func New(pairs map[string]string) *Conf {
	c := &Conf{}
	for _, key := range oldNamesFirst(pairs) {
		c.Set(key, pairs[key])
	}
	return c
}

// forker is a *Conf, or a type that embeds one.
type forker interface{ fork() *Conf }

// Over returns a private copy of base, which may be nil. Later changes to
// either do not show in the other. Copying a *Conf takes constant time.
func Over(base Source) *Conf {
	if base == nil {
		return &Conf{}
	}
	if c, ok := base.(forker); ok {
		return c.fork()
	}
	return New(maps.Collect(base.Raw()))
}

func (c *Conf) fork() *Conf {
	if c == nil {
		return &Conf{}
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.ownsTop = false
	return &Conf{path: c.path, files: c.files, properties: c.properties, top: c.top}
}

// Empty returns what Java's new Configuration(false) holds: nothing, though the
// JVM's properties still serve for expansion.
func (c *Conf) Empty() *Conf { return &Conf{path: c.path, properties: c.properties} }

// Early returns a copy of c that leaves out the *-default.xml files, and so
// never waits for a jar. It serves the settings that a container needs before
// its first call, whose defaults the caller knows.
func (c *Conf) Early() *Conf {
	early := c.fork()
	early.files = slices.DeleteFunc(slices.Clone(c.files), func(f file) bool { return f.stock })
	return early
}

// Preload reads the *-default.xml files, which otherwise wait for the first
// lookup that needs them. Run it beside other start-up work.
func (c *Conf) Preload() error {
	for _, f := range c.files {
		if _, err := f.read(); err != nil {
			return err
		}
	}
	return nil
}

// Set stores value, unexpanded, in c alone.
func (c *Conf) Set(key, value string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if !c.ownsTop {
		c.push(0)
	}
	c.top.set(key, value)
}

// push starts a layer of c's own, with room for size settings.
func (c *Conf) push(size int) {
	c.top, c.ownsTop = &layer{pairs: make(map[string]string, size), below: c.top}, true
}

// Lookup returns a setting with its variables expanded, and whether it is set.
func (c *Conf) Lookup(key string) (string, bool) {
	value, ok := c.raw(key)
	return c.expand(key, value), ok
}

func (c *Conf) raw(key string) (string, bool) {
	key = currentName(javalang.Trim(key))
	if value, ok := c.fromLayers(key); ok {
		return value, true
	}
	value, ok, err := c.files.lookup(key)
	c.fail(err)
	return value, ok
}

func (c *Conf) fromLayers(key string) (string, bool) {
	c.mu.RLock()
	defer c.mu.RUnlock()
	for l := c.top; l != nil; l = l.below {
		if value, ok := l.pairs[key]; ok {
			return value, true
		}
	}
	return "", false
}

// Raw yields every setting, unexpanded, in key order. One that was set by a
// deprecated name appears under both names.
func (c *Conf) Raw() iter.Seq2[string, string] { return c.RawUnder("") }

// RawUnder is [Conf.Raw] for the keys that have a prefix.
func (c *Conf) RawUnder(prefix string) iter.Seq2[string, string] {
	return func(yield func(string, string) bool) {
		for _, key := range c.keys(prefix) {
			if value, ok := c.raw(key); ok && !yield(key, value) {
				return
			}
		}
	}
}

func (c *Conf) keys(prefix string) []string {
	var keys []string
	add := func(from iter.Seq[string]) {
		for key := range from {
			if strings.HasPrefix(key, prefix) {
				keys = append(keys, key)
			}
		}
	}
	for _, f := range c.files {
		r, err := f.read()
		c.fail(err)
		add(maps.Keys(r.settings))
	}
	c.mu.RLock()
	for l := c.top; l != nil; l = l.below {
		add(maps.Keys(l.pairs))
	}
	c.mu.RUnlock()
	slices.Sort(keys)
	return slices.Compact(keys)
}

// Err returns the first malformed value or unreadable file that a lookup on c
// met. A copy starts with none.
func (c *Conf) Err() error {
	c.mu.RLock()
	defer c.mu.RUnlock()
	return c.err
}

func (c *Conf) fail(err error) {
	if err == nil {
		return
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.err == nil {
		c.err = err
	}
}
