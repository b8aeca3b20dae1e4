package main

import (
	"context"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/tezling/tezling/examples/internal/exampletest"
	"github.com/tezling/tezling/tez"
)

type Print struct {
	Balances tez.In[tez.Nothing, Balance]
	Lines    tez.Out[string, int64]
}

func (p *Print) Run(*tez.Task) error {
	for _, b := range p.Balances.All() {
		p.Lines.Write(fmt.Sprint(b.Day.Format(time.DateOnly), " ", b.User), b.Total)
	}
	return nil
}

func etl(t *testing.T, input string, args ...string) {
	defer func(set *flag.FlagSet, args []string) { flag.CommandLine, os.Args = set, args }(flag.CommandLine, os.Args)
	flag.CommandLine, os.Args = flag.NewFlagSet("etl", flag.PanicOnError), append([]string{"etl", "--local", exampletest.File(t, input)}, args...)
	main()
}

func TestSumsAndASecondRun(t *testing.T) {
	out, lines := filepath.Join(t.TempDir(), "out"), filepath.Join(t.TempDir(), "lines")
	etl(t, "day,user,amount\n2024-05-01,ann,3\n2024-05-02,ann,4\n2024-05-01,bob,5\n2024-05-01,ann,-7\n", out)
	etl(t, "Amount;User;Day\r\n6;eve;02.05.2024\r\n", out, "--separator=;", "--replace")

	p, dag := new(Print), tez.NewDAG("print")
	tez.Init(p)
	dag.Vertex("Print", p)
	tez.ReadParquet(dag, &p.Balances, out)
	tez.WriteText(dag, &p.Lines, lines)
	if _, err := tez.Run(context.Background(), dag, tez.Local(true), tez.ReportTo(t.Output())); err != nil {
		t.Fatal(err)
	}
	exampletest.WantLines(t, lines, "2024-05-01 ann\t-4", "2024-05-01 bob\t5", "2024-05-02 eve\t6")
}
