// Parquetpeer writes a file of orders with parquet-go, and reads it with that library's generic reader.
// The SDK's benchmark compares itself with that.
//
//	parquetpeer write FILE ROWS
//	parquetpeer read FILE         prints the CPU time in nanoseconds, and a checksum
package main

import (
	"errors"
	"fmt"
	"io"
	"log"
	"math/rand/v2"
	"os"
	"strconv"
	"syscall"

	"github.com/parquet-go/parquet-go"
)

type order struct {
	Key      int64    `parquet:"key"`
	Customer uint32   `parquet:"customer"`
	Price    float64  `parquet:"price"`
	Discount *float64 `parquet:"discount,optional"`
	Urgent   bool     `parquet:"urgent"`
	Status   string   `parquet:"status,dict"`
	Remark   string   `parquet:"remark"`
}

func main() {
	var err error
	switch {
	case len(os.Args) == 4 && os.Args[1] == "write":
		err = write(os.Args[2], os.Args[3])
	case len(os.Args) == 3 && os.Args[1] == "read":
		err = read(os.Args[2])
	default:
		err = errors.New("usage: parquetpeer write FILE ROWS | read FILE")
	}
	if err != nil {
		log.Fatal(err)
	}
}

func write(name, count string) error {
	n, err := strconv.Atoi(count)
	if err != nil {
		return err
	}
	random, orders := rand.New(rand.NewPCG(1, 2)), make([]order, n)
	for i := range orders {
		orders[i] = order{
			Key: int64(i), Customer: random.Uint32(), Price: float64(random.IntN(1e6)) / 4, Urgent: random.IntN(5) == 0,
			Status: fmt.Sprint("status ", random.IntN(7)), Remark: fmt.Sprintf("remark %x", random.Uint64()>>random.IntN(40)),
		}
		if random.IntN(4) > 0 {
			orders[i].Discount = new(float64(random.IntN(10)))
		}
	}
	return parquet.WriteFile(name, orders, parquet.Compression(&parquet.Snappy), parquet.MaxRowsPerRowGroup(1<<20))
}

func read(name string) error {
	file, err := os.Open(name)
	if err != nil {
		return err
	}
	defer file.Close()
	start, sum := cpuNanos(), int64(0)
	reader, batch := parquet.NewGenericReader[order](file), make([]order, 1024)
	for err == nil {
		var n int
		n, err = reader.Read(batch)
		for _, o := range batch[:n] {
			sum += o.Key + int64(o.Customer) + int64(o.Price) + int64(len(o.Status)+len(o.Remark))
			if o.Discount != nil && o.Urgent {
				sum += int64(*o.Discount)
			}
		}
	}
	if !errors.Is(err, io.EOF) {
		return err
	}
	fmt.Println(cpuNanos()-start, sum)
	return nil
}

func cpuNanos() int64 {
	var usage syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage) // it cannot fail with these arguments
	return usage.Utime.Nano() + usage.Stime.Nano()
}
