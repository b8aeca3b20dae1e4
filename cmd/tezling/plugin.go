package main

import (
	"os"

	"github.com/tezling/tezling/internal/container/jars"
)

type pluginCommand struct {
	Jar  string `arg:"" placeholder:"OUT.jar" help:"Where to write the jar."`
	Hive bool   `help:"Write the hook for Hive, and not the jar for conditional groups."`
}

func (pluginCommand) Help() string {
	return `Hive needs the hook on its class path to run queries in Go. A Java client needs the other jar to build conditional groups, and so does its AM. Each jar holds its own sources.

Examples:

    tezling plugin --hive tezling-hive.jar
    tezling plugin tezling-plugin.jar`
}

func (c *pluginCommand) Run() error {
	jar := jars.Conditional
	if c.Hive {
		jar = jars.Hive
	}
	return os.WriteFile(c.Jar, jar, 0o644)
}
