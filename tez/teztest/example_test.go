package teztest_test

import (
	"context"
	"fmt"

	"github.com/tezling/tezling/tez"
	"github.com/tezling/tezling/tez/teztest"
)

type Spend struct {
	Minimum int64
	Orders  tez.Groups[int32, int64]
	Names   tez.Table[int32, tez.Text]
	Totals  tez.Out[tez.Text, int64]
}

func (p *Spend) Run(t *tez.Task) error {
	unknown := t.Counter("orders", "UNKNOWN_CUSTOMERS")
	for customer, amounts := range p.Orders.All() {
		var total int64
		for amount := range amounts.All() {
			total += amount
		}
		if name, ok := p.Names.Get(customer); !ok {
			unknown.Add(1)
		} else if total >= p.Minimum {
			p.Totals.Write(name, total)
		}
	}
	return nil
}

func Example() {
	p := &Spend{Minimum: 10}
	task := teztest.New(p)
	teztest.Table(task, &p.Names).Add(1, tez.Text("mill")).Add(2, tez.Text("forge"))
	teztest.Groups(task, &p.Orders).Add(2, 7).Add(1, 3).Add(9, 1).Add(2, 5)

	fmt.Println(task.Run(context.Background()))
	fmt.Println(teztest.Written(task, &p.Totals), task.Counter("orders", "UNKNOWN_CUSTOMERS"))
	// Output:
	// <nil>
	// [{forge 12}] 1
}

type Trail struct {
	Visits tez.SortedGroups[string, int64, tez.Text]
	Trails tez.Out[string, tez.Text]
}

func (p *Trail) Run(*tez.Task) error {
	var trail tez.Text
	for user, visits := range p.Visits.All() {
		trail = trail[:0]
		for _, page := range visits.All() {
			trail = append(trail, page...)
		}
		p.Trails.Write(user, trail)
	}
	return nil
}

func ExampleSortedGroups() {
	type key = tez.Pair[string, int64]
	p := new(Trail)
	task := teztest.New(p)
	teztest.SortedGroups(task, &p.Visits).
		Add(key{First: "u1", Second: 20}, tez.Text("/cart")).
		Add(key{First: "u2", Second: 15}, tez.Text("/help")).
		Add(key{First: "u1", Second: 10}, tez.Text("/home"))

	fmt.Println(task.Run(context.Background()))
	fmt.Println(teztest.Written(task, &p.Trails))
	// Output:
	// <nil>
	// [{u1 /home/cart} {u2 /help}]
}

type KeepLast struct {
	Lines tez.In[int64, tez.Text]
	Last  tez.Out[tez.Text, tez.Nothing]
}

func (p *KeepLast) Run(*tez.Task) error {
	var last tez.Text
	for _, line := range p.Lines.All() {
		last = line // wrong: append(last[:0], line...) would copy it
	}
	p.Last.Write(last, tez.Nothing{})
	return nil
}

// A borrowed Text that is kept too long is spoiled.
func Example_borrowed() {
	p := new(KeepLast)
	task := teztest.New(p)
	teztest.In(task, &p.Lines).Add(0, tez.Text("line"))

	fmt.Println(task.Run(context.Background()))
	fmt.Println(teztest.Written(task, &p.Last))
	// Output:
	// <nil>
	// [{???? {}}]
}
