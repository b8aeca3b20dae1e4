package stream

import (
	"context"
	"maps"
	"net"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/tezling/tezling/internal/base/conf"
	"github.com/tezling/tezling/internal/submit/plan"
)

// longestVariable leaves room for a name. Linux starts no command with a variable of 128 KiB.
const longestVariable = 127 << 10

// sessionSettings gives the names under which Tez's client reads MapReduce's settings.
var sessionSettings = map[string]string{
	"mapreduce.job.tags":                               "tez.application.tags",
	"mapreduce.job.credentials.binary":                 "tez.credentials.path",
	"mapreduce.job.hdfs-servers":                       "tez.job.fs-servers",
	"mapreduce.job.hdfs-servers.token-renewal.exclude": "tez.job.fs-servers.token-renewal.exclude",
}

// Session returns the settings for the runner of the job.
func (j Job) Session() map[string]string {
	job := conf.New(j.Settings)
	settings := make(map[string]string)
	for from, to := range sessionSettings {
		if value, ok := job.Lookup(from); ok {
			settings[to] = value
		}
	}
	maps.Copy(settings, j.Settings)
	return settings
}

// setSubmitter adds what Hadoop's client records of a job. Commands read these as variables.
func (c *jobConf) setSubmitter(site plan.Site, inputs []string, files []plan.File) {
	if list := plan.JoinInputs(inputs); len(list) <= longestVariable {
		c.Set(plan.InputsKey, list)
	}
	c.setIfUnset("mapreduce.job.name", "streamjob")
	c.setIfUnset("mapreduce.job.working.dir", site.WorkDir)
	c.Set("mapreduce.job.user.name", site.User)
	if queue := conf.New(site.Stated).Trimmed("tez.queue.name", ""); queue != "" {
		c.Set("mapreduce.job.queuename", queue)
	}
	c.setHost()
	lists := make(map[string][]string)
	for _, f := range files {
		key := "mapreduce.job.cache.files"
		if f.Archive {
			key = "mapreduce.job.cache.archives"
		}
		lists[key] = append(lists[key], cacheURI(f))
	}
	for key, uris := range lists {
		c.Set(key, strings.Join(uris, ","))
	}
}

func (c *jobConf) setHost() {
	host, err := os.Hostname()
	if err != nil {
		return
	}
	c.Set("mapreduce.job.submithostname", host)
	ctx, cancel := context.WithTimeout(context.Background(), time.Second) // no job needs it enough to wait
	defer cancel()
	if ips, err := net.DefaultResolver.LookupIP(ctx, "ip4", host); err == nil {
		c.Set("mapreduce.job.submithostaddress", ips[0].String())
	}
}

// cacheURI names a shipped file in a list, where commas and variables would be misread.
func cacheURI(f plan.File) string {
	path, _ := filepath.Abs(f.Path) // the file was found, so the directory exists
	uri := url.URL{Scheme: "file", Path: path, Fragment: f.Name}
	return strings.NewReplacer(",", "%2C", "$", "%24").Replace(uri.String())
}
