package cluster

import (
	"cmp"
	"fmt"
	"net"
	"os"
	"regexp"
	"strconv"
	"strings"

	"github.com/tezling/tezling/internal/base/conf"
	"github.com/tezling/tezling/internal/base/writable"
	"github.com/tezling/tezling/internal/fs/vfs"
	"github.com/tezling/tezling/internal/site/sites"
	"github.com/tezling/tezling/internal/wire/pb/dagpb"
	"github.com/tezling/tezling/internal/wire/pb/yarnpb"
)

// This file launches a stock AM as Tez's own client does.

// The prefixes of the settings that launch each kind of container.
const (
	amLaunch   = "tez.am.launch."
	taskLaunch = "tez.task.launch."
)

func (a *application) submission(name string, files resources) *yarnpb.Submission {
	c := a.config
	memory := c.Int("tez.am.resource.memory.mb", 1024)
	environment := launchEnvironment(c, amLaunch, a.tezArchive)
	level, loggers, _ := strings.Cut(c.Get("tez.am.log.level", ""), ";")
	loggers = strings.TrimSpace(loggers)
	if loggers != "" {
		environment["TEZ_CONTAINER_LOG_PARAMS"] = loggers
	}
	token := a.tokens[sessionTokenAlias]
	var shuffleSecret []byte
	for _, field := range []string{string(token.Identifier), string(token.Password), token.Kind, token.Service} {
		shuffleSecret = writable.AppendText(shuffleSecret, field)
	}
	launch := &yarnpb.Launch{
		Resources:   make(map[string]*yarnpb.LocalResource),
		Tokens:      a.tokenFile(),
		ServiceData: map[string][]byte{c.Get("tez.am.shuffle.auxiliary-service.id", "mapreduce_shuffle"): shuffleSecret},
		Environment: environment,
		Command:     []string{amCommand(c, memory, cmp.Or(strings.TrimSpace(level), "INFO"))},
		Acls: []*yarnpb.Acl{
			{Access: yarnpb.Acl_VIEW.Enum(), Acl: new(acl(c, "tez.am.view-acls", a.files.User))},
			{Access: yarnpb.Acl_MODIFY.Enum(), Acl: new(acl(c, "tez.am.modify-acls", a.files.User))},
		},
	}
	for link, file := range files {
		launch.Resources[link] = forYARN(file)
	}
	submission := &yarnpb.Submission{
		Id: a.id, Name: &name, Type: new("TEZ"), Launch: launch,
		Tags:                     c.Strings("tez.application.tags"),
		Resource:                 &yarnpb.Resource{MemoryMb: new(int64(memory)), Cores: new(int32(c.Int("tez.am.resource.cpu.vcores", 1)))},
		MaxAttempts:              new(int32(c.Int("tez.am.max.app.attempts", 2))),
		CancelTokensWhenComplete: new(c.Bool("tez.cancel.delegation.tokens.on.completion", true)),
	}
	if queue := c.Trimmed(queueKey, ""); queue != "" {
		submission.Queue = &queue
	}
	const priorityKey = "tez.am.application.priority"
	if _, set := c.Lookup(priorityKey); set {
		submission.Priority = &yarnpb.Priority{Priority: new(int32(c.Int(priorityKey, 0)))}
	}
	return submission
}

func amCommand(c *conf.Conf, memoryMB int, logLevel string) string {
	options := javaOptions(c, amLaunch)
	fraction := c.Float("tez.container.max.java.heap.fraction", 0.8)
	if fraction == -1 {
		fraction = 0.8
		if memoryMB < 4096 {
			fraction = 0.7
		}
	}
	if fraction > 0 && fraction < 1 && !strings.Contains(options, "-Xmx") && !strings.Contains(options, "-Xms") {
		options = fmt.Sprintf("-Xmx%dm %s", max(int(float64(memoryMB)*fraction), 1), options)
	}
	// YARN's diagnostics quote only stderr, and a JVM would say on stdout why it cannot start.
	return "$JAVA_HOME/bin/java -XX:+DisplayVMOutputToStderr -Djava.io.tmpdir=$PWD/tmp " + options +
		" -Dlog4j.configuratorClass=org.apache.tez.common.TezLog4jConfigurator -Dlog4j.configuration=tez-container-log4j.properties" +
		" -Dyarn.app.container.log.dir=<LOG_DIR> -Dtez.root.logger=" + logLevel + ",CLA -Dsun.nio.ch.bugLevel=''" +
		" org.apache.tez.dag.app.DAGAppMaster --session 1><LOG_DIR>/stdout 2><LOG_DIR>/stderr"
}

// javaOptions leaves the logging of collections out of Tez's default, because its
// flags depend on a JDK that the client does not know.
func javaOptions(c *conf.Conf, launch string) string {
	return c.Get(launch+"cluster-default.cmd-opts", "-server -Djava.net.preferIPv4Stack=true -Dhadoop.metrics.log.level=WARN") +
		" " + c.Get(launch+"cmd-opts", "-XX:+UseNUMA -XX:+UseParallelGC")
}

var (
	assignment = regexp.MustCompile(`^([A-Za-z_]\w*)=((?s).*)`)
	reference  = regexp.MustCompile(`\$[A-Za-z_]\w*`)
)

// launchEnvironment joins the values of a variable that is set twice with a colon.
func launchEnvironment(c *conf.Conf, launch string, tezArchive bool) map[string]string {
	env := make(map[string]string)
	add := func(name, value string) {
		if old, set := env[name]; set {
			value = old + ":" + value
		}
		env[name] = value
	}
	add("CLASSPATH", classpath(c, tezArchive))
	add("LD_LIBRARY_PATH", "$PWD")
	list := c.Get(launch+"env", "") + "," + c.Get(launch+"cluster-default.env", "LD_LIBRARY_PATH=$LD_LIBRARY_PATH:$HADOOP_COMMON_HOME/lib/native/")
	for _, entry := range sites.Entries(list) {
		if m := assignment.FindStringSubmatch(entry); m != nil {
			add(m[1], reference.ReplaceAllStringFunc(m[2], func(name string) string {
				return cmp.Or(env[name[1:]], os.Getenv(name[1:]), name)
			}))
		}
	}
	return env
}

func classpath(c *conf.Conf, tezArchive bool) string {
	user := []string{"$PWD", "$PWD/*"}
	if prefix := c.Trimmed("tez.cluster.additional.classpath.prefix", ""); prefix != "" {
		user = append([]string{prefix}, user...)
	}
	framework := c.Strings("tez.lib.uris.classpath")
	if c.Bool("tez.ignore.lib.uris", false) {
		framework = nil
	}
	if len(framework) == 0 && tezArchive {
		framework = []string{"$PWD/" + tezLink + "/*", "$PWD/" + tezLink + "/lib/*"}
	}
	if c.Bool("tez.use.cluster.hadoop-libs", false) {
		hadoop := c.Strings("yarn.application.classpath")
		if len(hadoop) == 0 {
			hadoop = []string{"$HADOOP_CONF_DIR"}
			for _, dir := range []string{"$HADOOP_COMMON_HOME/share/hadoop/common", "$HADOOP_HDFS_HOME/share/hadoop/hdfs", "$HADOOP_YARN_HOME/share/hadoop/yarn"} {
				hadoop = append(hadoop, dir+"/*", dir+"/lib/*")
			}
		}
		framework = append(framework, hadoop...)
	} else if c.Bool("tez.classpath.add-hadoop-conf", false) {
		framework = append(framework, "$HADOOP_CONF_DIR")
	}
	if c.Bool("tez.user.classpath.first", true) {
		return strings.Join(append(user, framework...), ":")
	}
	return strings.Join(append(framework, user...), ":")
}

// acl adds the user to a setting of the form "users groups".
func acl(c *conf.Conf, key, user string) string {
	list := c.Get(key, "")
	if !c.Bool("tez.am.acls.enabled", true) || strings.TrimSpace(list) == "*" {
		return "*"
	}
	return user + "," + list
}

func forYARN(r *dagpb.LocalResource) *yarnpb.LocalResource {
	root, file := vfs.SplitPath(r.GetPath())
	scheme, authority, _ := strings.Cut(root, ":")
	url := &yarnpb.Url{Scheme: &scheme, Port: new(int32(-1)), File: &file}
	authority = strings.TrimPrefix(authority, "//")
	if authority != "" {
		url.Host = &authority
	}
	if _, port, err := net.SplitHostPort(authority); err == nil {
		number, _ := strconv.ParseUint(port, 10, 16) // the file system has dialled it
		url.Host, url.Port = new(strings.TrimSuffix(authority, ":"+port)), new(int32(number))
	}
	return &yarnpb.LocalResource{
		Url: url, Size: r.Size, ModifiedMillis: r.ModifiedMillis,
		Type:       new(yarnpb.LocalResource_Type(yarnpb.LocalResource_Type_value[r.GetType().String()])),
		Visibility: new(yarnpb.LocalResource_Visibility(yarnpb.LocalResource_Visibility_value[r.GetVisibility().String()])),
	}
}
