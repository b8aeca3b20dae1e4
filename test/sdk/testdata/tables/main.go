// Tables copies a table with a column of each type from one format to another, without the partition "skipped".
// A second vertex, with a source of its own, writes a side file and another file to OUT.notes.
//
//	tables FORMAT IN FORMAT OUT SIDE OTHER
package main

import (
	"context"
	"io"
	"log"
	"os"
	"time"

	"github.com/tezling/tezling/tez"
)

type Row struct {
	ID     int32
	Name   *string
	Price  *string `sql:"decimal(20,3)"`
	Ratio  *float64
	Seen   *time.Time
	Born   *time.Time `sql:"date"`
	Tags   *[]string
	Counts *map[string]int64
	Home   *struct{ City string }
	Part   *string
}

type Copy struct {
	In  tez.In[tez.Nothing, Row]
	Out tez.Out[tez.Nothing, Row]
}

func (p *Copy) Run(*tez.Task) error {
	for nothing, row := range p.In.All() {
		p.Out.Write(nothing, row)
	}
	return nil
}

type Notes struct{ Other string }

func (*Notes) Splits(context.Context) ([]string, error) { return []string{"side", "other"}, nil }

func (n *Notes) Read(t *tez.Task, split string, yield func(string, tez.Text) bool) error {
	if split == "side" {
		content, err := os.ReadFile(t.SideFile("side"))
		yield(split, content)
		return err
	}
	files, config := t.FileSystems()
	file, err := files.OpenFile(t.Context(), config, n.Other)
	if err != nil {
		return err
	}
	defer file.Close()
	content, err := io.ReadAll(io.NewSectionReader(file, 1, file.Size()))
	yield(split, content)
	return err
}

type Note struct {
	In  tez.In[string, tez.Text]
	Out tez.Out[string, tez.Text]
}

func (p *Note) Run(*tez.Task) error {
	for name, content := range p.In.All() {
		p.Out.Write(name, content)
	}
	return nil
}

func main() {
	rows, note := new(Copy), new(Note)
	tez.Init(rows, note, new(Notes))
	flags, args := tez.ParseFlags("FORMAT", "IN", "FORMAT", "OUT", "SIDE", "OTHER")
	read, write := tez.ReadParquet[Row], tez.WriteParquet[Row]
	if args[0] == "ORC" {
		read = tez.ReadORC
	}
	if args[2] == "ORC" {
		write = tez.WriteORC
	}
	dag := tez.NewDAG("tables", tez.SideFiles(args[4]+"#side"))
	dag.Vertex("Copy", rows)
	dag.Vertex("Note", note)
	read(dag, &rows.In, args[1], tez.Where("part", func(part string) bool { return part != "skipped" }))
	write(dag, &rows.Out, args[3], tez.PartitionBy("part"), tez.ReplacePartitions())
	tez.ReadSplits(dag, &note.In, &Notes{args[5]})
	tez.WriteText(dag, &note.Out, args[3]+".notes", tez.Replace())
	if _, err := tez.Run(context.Background(), dag, flags); err != nil {
		log.Fatal(err)
	}
}
