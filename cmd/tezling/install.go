package main

import (
	"context"
	"os"
	"os/signal"
	"syscall"
)

type installCommand struct {
	Dir string `default:"/apps/tezling" help:"The HDFS directory for bundles."`
	bundleFlags
	siteFlags
	reporting
}

func (installCommand) Help() string {
	return `The bundle is named by its version and content, so installing again changes nothing and older bundles stay. No site file is changed: the settings that are printed keep what the site sets, and replace an older tezling. ` + hiveHelp + siteHelp + `

Examples:

    tezling install
    tezling install --dir /user/ada/tezling --json
    tezling install --keytab ada.keytab --principal ada@EXAMPLE.COM
    tezling install --binary tezling-linux-arm64`
}

func (c *installCommand) Run(std console) error {
	site, err := c.loadWithHive()
	if err != nil {
		return err
	}
	bundle, err := c.pack()
	if err != nil {
		return err
	}
	// An interrupted upload removes its temporary file.
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	installed, err := site.Install(ctx, bundle, c.Dir)
	if err != nil {
		return err
	}
	return c.print(std, installed)
}
