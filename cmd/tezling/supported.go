package main

import (
	"fmt"
	"strings"

	"github.com/tezling/tezling/internal/fs/filesys"
	"github.com/tezling/tezling/internal/shuffle"
	"github.com/tezling/tezling/internal/twins/stock"
)

//go:generate go test -run TestSupportedPage . -update

type supportedCommand struct{ reporting }

func (supportedCommand) Help() string {
	return `A task runs in Go only if every class that it names is listed, and its settings have twins too.

Examples:

    tezling supported | grep InputFormat
    tezling supported --json`
}

func (c *supportedCommand) Run(std console) error { return c.print(std, stockTwins()) }

type twin struct {
	Kind  string `json:"kind"`
	Class string `json:"class"`
}

type twinList struct {
	Twins []twin `json:"twins"`
}

// stockTwins lists the catalog that containers use, by kind and class.
func stockTwins() (list twinList) {
	for class, t := range stock.Catalog(filesys.New(""), shuffle.Service{}).All() {
		list.Twins = append(list.Twins, twin{t.Kind(), class})
	}
	return list
}

func (l twinList) String() string {
	width := 0
	for _, t := range l.Twins {
		width = max(width, len(t.Kind))
	}
	var out strings.Builder
	for _, t := range l.Twins {
		fmt.Fprintf(&out, "%-*s  %s\n", width, t.Kind, t.Class)
	}
	return out.String()
}
