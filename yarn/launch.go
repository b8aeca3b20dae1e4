// Package yarn is YARN's side of a container: the command line and environment
// that the NodeManager started it with, and the resources that it uses.
package yarn

import (
	"cmp"
	"encoding/base64"
	"encoding/binary"
	"fmt"
	"net"
	"slices"
	"strconv"
	"strings"
)

// childClass is the main class of the JVM that the AM asks YARN to start.
const childClass = "org.apache.tez.runtime.task.TezChild"

// Launch is what a task container was started with.
type Launch struct {
	Java       string            // the JVM that the AM asked for
	JVMOptions []string          // its options
	Arguments  []string          // TezChild's arguments
	Properties map[string]string // the -D options
	MaxHeap    int64             // -Xmx in bytes, or 0 without one

	AMAddress   string
	ContainerID string
	AppAttempt  int

	User      string
	Host      string
	WorkDir   string
	LocalDirs []string
	LogDir    string
	TokenFile string
	Classpath string

	getenv func(string) string
}

// ParseLaunch reads the command that would start TezChild, from the path of
// java on, and the environment that getenv looks into.
func ParseLaunch(command []string, getenv func(string) string) (*Launch, error) {
	main := len(command) - 6
	if main < 1 || command[main] != childClass {
		return nil, fmt.Errorf("the command does not end in %s and its five arguments", childClass)
	}
	args := command[main+1:]
	attempt, err := strconv.Atoi(args[4])
	if err != nil {
		return nil, fmt.Errorf("the application's attempt number: %w", err)
	}
	l := &Launch{
		Java:        command[0],
		JVMOptions:  command[1:main],
		Arguments:   args,
		Properties:  make(map[string]string),
		AMAddress:   net.JoinHostPort(args[0], args[1]),
		ContainerID: args[2],
		AppAttempt:  attempt,
		User:        getenv("USER"),
		Host:        getenv("NM_HOST"),
		WorkDir:     getenv("PWD"),
		LocalDirs:   splitList(getenv("LOCAL_DIRS")),
		TokenFile:   getenv("HADOOP_TOKEN_FILE_LOCATION"),
		Classpath:   getenv("CLASSPATH"),
		getenv:      getenv,
	}
	for _, option := range l.JVMOptions {
		if property, ok := strings.CutPrefix(option, "-D"); ok {
			key, value, _ := strings.Cut(property, "=")
			l.Properties[key] = value
		} else if size, ok := strings.CutPrefix(option, "-Xmx"); ok {
			if l.MaxHeap, err = parseHeapSize(size); err != nil {
				return nil, fmt.Errorf("the JVM option %s is not a size such as -Xmx819m", option)
			}
		}
	}
	l.LogDir = cmp.Or(l.Properties["yarn.app.container.log.dir"], l.WorkDir)
	if len(l.LocalDirs) == 0 || l.TokenFile == "" {
		return nil, fmt.Errorf("LOCAL_DIRS or HADOOP_TOKEN_FILE_LOCATION is not set: %s must be started by a NodeManager", l.ContainerID)
	}
	return l, nil
}

func splitList(list string) []string {
	items := strings.Split(list, ",")
	for i := range items {
		items[i] = strings.TrimSpace(items[i])
	}
	return slices.DeleteFunc(items, func(item string) bool { return item == "" })
}

func parseHeapSize(size string) (int64, error) {
	shift := 0
	if size != "" {
		if unit := strings.Index("kmgt", strings.ToLower(size[len(size)-1:])); unit >= 0 {
			size, shift = size[:len(size)-1], 10*(unit+1)
		}
	}
	n, err := strconv.ParseUint(size, 10, 63-shift)
	return int64(n << shift), err
}

// ServicePort returns the port of one of the NodeManager's auxiliary services,
// such as mapreduce_shuffle.
func (l *Launch) ServicePort(id string) (int, error) {
	// Hadoop's encoder ends its lines with CRLF, which the decoder skips.
	metadata, err := base64.StdEncoding.DecodeString(strings.TrimSpace(l.getenv("NM_AUX_SERVICE_" + id)))
	if err != nil || len(metadata) < 4 {
		return 0, fmt.Errorf("the NodeManager on %s does not run the service %s: add it to yarn.nodemanager.aux-services", l.Host, id)
	}
	return int(binary.BigEndian.Uint32(metadata)), nil
}
