package main

import (
	"os"

	"github.com/tezling/tezling/internal/container/jars"
)

type pluginCommand struct {
	Jar string `arg:"" placeholder:"OUT.jar" help:"Where to write the jar."`
}

func (pluginCommand) Help() string {
	return `A Java client needs this jar to build conditional groups, and so does its AM. It holds its own sources.

Example:

    tezling plugin tezling-plugin.jar`
}

func (c *pluginCommand) Run() error { return os.WriteFile(c.Jar, jars.Conditional, 0o644) }
