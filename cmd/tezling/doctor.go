package main

import (
	"context"
	"errors"
)

type doctorCommand struct {
	siteFlags
	reporting
}

func (doctorCommand) Help() string {
	return `Says whether a job would run on tezling, and how to fix each fault. It changes nothing. To check settings that the site does not have yet, give them with -D. ` + hiveHelp + siteHelp + `

Examples:

    tezling doctor
    tezling doctor -Dtez.aux.uris='/apps/tezling.tar.gz#tezling' \
        -Dtez.task.launch.env=BASH_ENV=./tezling/hook.sh`
}

func (c *doctorCommand) Run(std console) error {
	site, err := c.loadWithHive()
	if err != nil {
		return err
	}
	diagnosis, err := site.Doctor(context.Background())
	if err == nil && !diagnosis.Healthy {
		err = finding("a check failed")
	}
	return errors.Join(c.print(std, diagnosis), err)
}
