// Package protocol reads Tez's jars, to tell whether that build speaks a protocol that tezling knows.
package protocol

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

const (
	versionEntry  = "tez-api-version-info.properties"
	countersClass = tezPackage + "common/counters/TaskCounter"
	// maxDifferences is how many classes an error describes.
	maxDifferences = 5
)

var versionLine = regexp.MustCompile(`(?m)^[ \t]*version[ \t]*[=:][ \t]*([!-~]{1,64})`)

// ErrNoTez says that a class path lacks a jar that every Tez task needs.
var ErrNoTez = errors.New("the build of Tez is unknown")

// Release is a build of Tez whose protocol is known, whatever it is called.
type Release struct {
	// Version is only for people to read.
	Version string
	// TaskCounters lists the enum TaskCounter, whose ordinals the AM expects.
	TaskCounters []string
	// DataInEvents says that a small output can travel inside its event, as from Tez 0.10 on.
	DataInEvents bool
}

// FindRelease is [OpenJars] and then [Jars.Release].
func FindRelease(workDir, classpath string) (Release, error) {
	jars, err := OpenJars(workDir, classpath)
	if err != nil {
		return Release{}, err
	}
	defer jars.Close()
	return jars.Release()
}

// Release fails unless every class of the protocol has a layout that is known.
func (j *Jars) Release() (Release, error) {
	for _, module := range []string{api, common, internals} {
		if !slices.Contains(j.modules, module) {
			return Release{}, fmt.Errorf("%w: there is no %s jar", ErrNoTez, module)
		}
	}
	release := Release{Version: "(unnamed)"}
	properties, _ := j.read(versionEntry) // a build need not name itself
	if line := versionLine.FindSubmatch(properties); line != nil {
		release.Version = string(line[1])
	}
	if differences := j.differences(); differences != "" {
		return Release{}, fmt.Errorf("the protocol of Tez %s is unknown: %s", release.Version, differences)
	}
	counters, err := j.class(countersClass)
	if err != nil {
		return Release{}, err
	}
	release.TaskCounters = ordinals(counters)
	if release.TaskCounters == nil {
		return Release{}, fmt.Errorf("the protocol of Tez %s is unknown: TaskCounter is no enum", release.Version)
	}
	release.DataInEvents = j.hasField(payloads+"DataMovementEventPayloadProto", "DATA=6") &&
		j.hasField(payloads+"DataProto", "UNCOMPRESSED_LENGTH=4")
	return release, nil
}

func (j *Jars) hasField(messageClass, field string) bool {
	c, err := j.class(tezPackage + messageClass)
	return err == nil && slices.Contains(message(c), field)
}

// parts leaves out those of a module that is absent, since no task can use them.
func (j *Jars) parts() []part {
	return slices.DeleteFunc(slices.Clone(parts), func(p part) bool { return !slices.Contains(j.modules, p.module) })
}

func (j *Jars) differences() string {
	var found []string
	for _, p := range j.parts() {
		if e, ok := j.entries[p.path()+".class"]; ok && strings.Contains(knownChecksums, p.checksum(e)) {
			continue
		}
		c, err := j.class(p.path())
		if err == nil {
			err = p.check(p.layout(c))
		}
		if err != nil {
			found = append(found, err.Error())
		}
	}
	if more := len(found) - maxDifferences; more > 0 {
		found = append(found[:maxDifferences], fmt.Sprintf("%d more classes differ", more))
	}
	return strings.Join(found, "; ")
}

// Describe returns this build's lines for layouts.txt and checksums.txt.
func (j *Jars) Describe() (layouts, checksums []string, _ error) {
	for _, p := range j.parts() {
		c, err := j.class(p.path())
		if err != nil {
			return nil, nil, err
		}
		layouts = append(layouts, p.line(p.layout(c)))
		checksums = append(checksums, p.checksum(j.entries[p.path()+".class"]))
	}
	return layouts, checksums, nil
}
