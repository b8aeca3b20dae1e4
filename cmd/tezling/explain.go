package main

import (
	"errors"
	"fmt"
	"io/fs"
	"strings"

	"github.com/tezling/tezling/internal/admin/explain"
)

type explainCommand struct {
	Logs []string `arg:"" optional:"" default:"-" sep:"none" help:"Files with the output of yarn logs, or directories of container logs. The default, -, is standard input."`
	reporting
}

func (explainCommand) Help() string {
	return `Counts each vertex's attempts, failed ones included.

Examples:

    yarn logs -applicationId application_1700000000000_0001 | tezling explain
    tezling explain --json userlogs/application_1700000000000_0001`
}

func (c *explainCommand) Run(std console) error {
	var logs explain.Logs
	for _, name := range c.Logs {
		var err error
		if name == "-" {
			err = logs.Read(std.in, "")
		} else {
			err = logs.ReadPath(name)
		}
		if errors.Is(err, fs.ErrNotExist) && strings.HasPrefix(name, "application_") {
			return fmt.Errorf("%w; to fetch an application's logs, run: yarn logs -applicationId %s | tezling explain", err, name)
		} else if err != nil {
			return err
		}
	}
	explanation := logs.Explain()
	if err := c.print(std, explanation); err != nil || !explanation.Empty() {
		return err
	}
	return finding("these logs say nothing of tezling. They must be the task containers', as uncompressed text; " +
		"if they are, tezling was not switched on, and `tezling doctor` tells why")
}
