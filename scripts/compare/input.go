package main

import (
	"bytes"
	"context"
	"fmt"
	"math/rand/v2"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"strconv"

	"github.com/tezling/tezling/internal/testkit/minicluster"
)

// input fills a job's input directory. Inputs with equal descriptions are the same.
type input struct {
	description string
	upload      func(ctx context.Context, c *minicluster.Cluster, dir string) error
}

func sizeText(size int64) string {
	if size < mb {
		return fmt.Sprintf("%.4g KB", float64(size)/kb)
	}
	return fmt.Sprintf("%.5g MB", float64(size)/mb)
}

func zipfInput(size int64) input {
	return input{
		description: sizeText(size) + " of Zipf-distributed words",
		upload: func(_ context.Context, c *minicluster.Cluster, dir string) error {
			return c.Put(path.Join(dir, "words"), minicluster.ZipfText(1, size))
		},
	}
}

func pairsInput(count int) input {
	return input{
		description: fmt.Sprintf("%d pairs of random numbers", count),
		upload: func(_ context.Context, c *minicluster.Cluster, dir string) error {
			random := rand.New(rand.NewPCG(1, 1))
			var lines bytes.Buffer
			for range count {
				fmt.Fprintln(&lines, random.IntN(10_000), random.Int32())
			}
			return c.Put(path.Join(dir, "pairs"), &lines)
		},
	}
}

// teraInput is what Hadoop's teragen writes.
func teraInput(rows int64) input {
	return input{
		description: fmt.Sprintf("%d rows of 100 bytes from teragen", rows),
		upload: func(ctx context.Context, c *minicluster.Cluster, dir string) error {
			_, err := run(ctx, c, minicluster.Job{
				Runtime: minicluster.Tezling, Class: teraPackage + "TeraGen", Args: []string{strconv.FormatInt(rows, 10), dir},
			})
			return err
		},
	}
}

// The subdirectories of a joinInput.
const (
	largeSide = "/large"
	smallSide = "/small"
)

// joinInput is what Tez's joindatagen writes.
func joinInput(large, small int64) input {
	return input{
		description: fmt.Sprintf("%s against %s of keys from joindatagen", sizeText(large), sizeText(small)),
		upload: func(ctx context.Context, c *minicluster.Cluster, dir string) error {
			expected := dir + "/expected"
			_, err := run(ctx, c, minicluster.Job{Runtime: minicluster.Tezling, Class: examplePackage + "JoinDataGen", Args: []string{
				dir + largeSide, strconv.FormatInt(large, 10), dir + smallSide, strconv.FormatInt(small, 10), expected, "2",
			}})
			if err != nil {
				return err
			}
			return c.FS.RemoveAll(expected)
		},
	}
}

// localInput is a file, or the files directly in a directory.
func localInput(name string) (input, error) {
	info, err := os.Stat(name)
	if err != nil {
		return input{}, err
	}
	files := []string{name}
	if info.IsDir() {
		if files, err = visibleFiles(name); err != nil {
			return input{}, err
		}
	}
	return input{
		description: name,
		upload: func(_ context.Context, c *minicluster.Cluster, dir string) error {
			for i, file := range files {
				// HDFS refuses some names and Hadoop skips others. Only the
				// extension matters, as it picks the decompressor.
				if err := putFile(c, file, path.Join(dir, strconv.Itoa(i)+extension.FindString(file))); err != nil {
					return err
				}
			}
			return nil
		},
	}, nil
}

var extension = regexp.MustCompile(`\.\w+$`)

// visibleFiles skips what Hadoop takes for hidden, and subdirectories.
func visibleFiles(dir string) ([]string, error) {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return nil, err
	}
	var files []string
	for _, entry := range entries {
		if name := entry.Name(); !entry.IsDir() && name[0] != '.' && name[0] != '_' {
			files = append(files, filepath.Join(dir, name))
		}
	}
	if len(files) == 0 {
		return nil, fmt.Errorf("%s holds no files to read", dir)
	}
	return files, nil
}

func putFile(c *minicluster.Cluster, local, remote string) error {
	f, err := os.Open(local)
	if err != nil {
		return err
	}
	defer f.Close()
	return c.Put(remote, f)
}
