// Etl reads CSV with the columns day, user and amount. It writes each user's sum for
// each day as Parquet, under OUT/day=2024-05-01/ and so on.
//
//	etl [--local] IN OUT
package main

import (
	"context"
	"flag"
	"fmt"
	"log"
	"time"

	"github.com/tezling/tezling/tez"
)

// Account is what the amounts are summed by.
type Account struct {
	Day  time.Time `sql:"date"`
	User string
}

// Sale is a row of the input.
type Sale struct {
	Account
	Amount int64
}

// Balance is a row of the output.
type Balance struct {
	Account
	Total int64
}

// Read makes a key and a value of each row.
type Read struct {
	Sales   tez.In[tez.Nothing, Sale]
	Amounts tez.Out[Account, int64]
}

// Run is called once for each split of the input.
func (p *Read) Run(*tez.Task) error {
	for _, sale := range p.Sales.All() {
		p.Amounts.Write(sale.Account, sale.Amount)
	}
	return nil
}

// Sum adds up the amounts of each account.
type Sum struct {
	Amounts  tez.Groups[Account, int64]
	Balances tez.Out[tez.Nothing, Balance]
}

// Run is called once for each partition of the accounts.
func (p *Sum) Run(*tez.Task) error {
	for account, amounts := range p.Amounts.All() {
		var total, wraps int64
		for n := range amounts.All() {
			if (total+n < total) != (n < 0) {
				wraps += n>>63 | 1 // the sign of n
			}
			total += n
		}
		if wraps != 0 {
			return fmt.Errorf("the sum of %q does not fit 64 bits", account.User)
		}
		p.Balances.Write(tez.Nothing{}, Balance{account, total})
	}
	return nil
}

func main() {
	read, sum := new(Read), new(Sum)
	tez.Init(read, sum)
	separator := flag.String("separator", ",", "the `character` between the cells")
	mark := flag.String("decimal-mark", "", "the `character` before a number's decimals")
	layout := flag.String("date-layout", "", "the `form` of the dates, such as 02/01/2006 for day/month/year")
	replace := flag.Bool("replace", false, "let OUT exist, and replace the days that IN has")
	flags, paths := tez.ParseFlags("IN", "OUT")
	first := func(text string) rune { return []rune(text + "\x00")[0] }
	sink := []tez.SinkOption{tez.PartitionBy("day")}
	if *replace {
		sink = append(sink, tez.ReplacePartitions())
	}

	dag := tez.NewDAG("etl")
	dag.Vertex("Read", read)
	dag.Vertex("Sum", sum, tez.Parallelism(2))
	tez.ReadCSV(dag, &read.Sales, paths[0], tez.Separator(first(*separator)), tez.DecimalMark(first(*mark)), tez.DateLayout(*layout))
	tez.Ordered(dag, &read.Amounts, &sum.Amounts)
	tez.WriteParquet(dag, &sum.Balances, paths[1], sink...)
	if _, err := tez.Run(context.Background(), dag, flags, tez.HideTezCounters()); err != nil {
		log.Fatal(err)
	}
}
