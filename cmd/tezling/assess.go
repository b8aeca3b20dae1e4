package main

import (
	"context"
	"os"

	"github.com/tezling/tezling/internal/admin"
	"github.com/tezling/tezling/internal/admin/assess"
	"github.com/tezling/tezling/internal/fs/vfs"
)

type assessCommand struct {
	Dir  string `arg:"" help:"The directory of the records: a URI such as hdfs:///tmp/tezling-assess, or a local path."`
	HTML string `name:"html" placeholder:"FILE" help:"Also write the report, with a chart, as one page."`
	siteFlags
	reporting
}

func (assessCommand) Help() string {
	return `Hive's hook records each query, and changes nothing, while tezling.assess.dir names a directory. Name the hook in hive.exec.pre.hooks and in hive.exec.post.hooks for that. ` + siteHelp + `

Examples:

    tezling assess hdfs:///tmp/tezling-assess
    tezling assess --html report.html ./records`
}

func (c *assessCommand) Run(std console) error {
	report, err := c.read()
	if err != nil {
		return err
	}
	if report.Queries.All == 0 {
		return finding("no file in " + c.Dir + " whose name ends in " + assess.Extension + " has the record of a query. " +
			"Check tezling.assess.dir, and that hive.exec.pre.hooks and hive.exec.post.hooks both name the hook")
	}
	if c.HTML != "" {
		err = os.WriteFile(c.HTML, []byte(report.Page()), 0o644)
		if err != nil {
			return err
		}
	}
	return c.print(std, report)
}

func (c *assessCommand) read() (*assess.Report, error) {
	if root, _ := vfs.SplitPath(c.Dir); root == "" {
		return admin.AssessLocal(c.Dir)
	}
	site, err := c.load()
	if err != nil {
		return nil, err
	}
	return site.Assess(context.Background(), c.Dir)
}
