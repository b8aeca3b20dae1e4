package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/tezling/tezling/hdfsio"
	"github.com/tezling/tezling/internal/base/conf"
	"github.com/tezling/tezling/yarn"
)

// measureLimits shows what a plain copy through HDFS costs, and a good sort
// without Hadoop.
func (r *rig) measureLimits(ctx context.Context, o outcome, runs int) (series, error) {
	files, err := r.inputFiles(o.input)
	if err != nil {
		return nil, err
	}
	dir, err := os.MkdirTemp("", "tezling-sort.")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	lines := filepath.Join(dir, "lines")
	if o.toLines != nil {
		if err := r.download(files, lines, o.toLines); err != nil {
			return nil, err
		}
	}
	limits := series{}
	for run := range runs {
		f, err := r.readAndWrite(ctx, files, o.output.size())
		if err != nil {
			return nil, err
		}
		if o.toLines != nil {
			sorted, err := gnuSort(ctx, lines)
			if err != nil {
				return nil, err
			}
			maps.Copy(f, sorted)
		}
		progress("Limits of %s (%d of %d): %s", o.name, run+1, runs, f.list(limitMetrics...))
		limits.add(f)
	}
	return limits, nil
}

var limitMetrics = []metric{copyTime, copyCPU, copyDaemonCPU, sortTime, sortCPU}

// readAndWrite uses tezling's HDFS client. One goroutine reads the files, while
// another writes size bytes.
func (r *rig) readAndWrite(ctx context.Context, files []string, size int64) (figures, error) {
	config, err := conf.LoadDirs(r.ConfDir())
	if err != nil {
		return nil, err
	}
	me, err := user.Current()
	if err != nil {
		return nil, err
	}
	systems := hdfsio.NewFileSystems(me.Username)
	defer systems.Close()
	out := r.newDir()

	daemonsBefore, err := r.DaemonCPU()
	if err != nil {
		return nil, err
	}
	start, cpuBefore := time.Now(), yarn.ReadUsage().CPU
	var group errgroup.Group
	group.Go(func() error {
		buffer := make([]byte, mb)
		for _, name := range files {
			file, err := systems.Open(ctx, config, name)
			if err != nil {
				return err
			}
			// io.Discard itself would read in small pieces.
			_, err = io.CopyBuffer(struct{ io.Writer }{io.Discard}, file, buffer)
			if err := errors.Join(err, file.Close()); err != nil {
				return err
			}
		}
		return nil
	})
	group.Go(func() error {
		file, err := systems.Create(ctx, config, out)
		if err != nil {
			return err
		}
		buffer := make([]byte, mb)
		for left := size; left > 0 && err == nil; left -= mb {
			_, err = file.Write(buffer[:min(left, mb)])
		}
		return errors.Join(err, file.Close())
	})
	if err := group.Wait(); err != nil {
		return nil, err
	}
	f := figures{copyTime: time.Since(start).Seconds(), copyCPU: (yarn.ReadUsage().CPU - cpuBefore).Seconds()}
	daemonsAfter, err := r.DaemonCPU()
	f[copyDaemonCPU] = (daemonsAfter - daemonsBefore).Seconds()
	return f, errors.Join(err, r.FS.RemoveAll(out))
}

// gnuSort has the buffer of one task, and works beside its input.
func gnuSort(ctx context.Context, file string) (figures, error) {
	out := file + ".sorted"
	cmd := exec.CommandContext(ctx, "sort", "-S", "100M", "--parallel=2", "-T", filepath.Dir(file), "-o", out, file)
	cmd.Env = append(cmd.Environ(), "LC_ALL=C")
	start := time.Now()
	if message, err := cmd.CombinedOutput(); err != nil {
		return nil, fmt.Errorf("sort: %w\n%s", err, message)
	}
	f := figures{sortTime: time.Since(start).Seconds(), sortCPU: (cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()).Seconds()}
	return f, os.Remove(out)
}

// download joins HDFS files in a local one.
func (r *rig) download(files []string, local string, convert converter) error {
	f, err := os.Create(local)
	if err != nil {
		return err
	}
	defer f.Close()
	w := bufio.NewWriterSize(f, mb)
	for _, name := range files {
		file, err := r.FS.Open(name)
		if err != nil {
			return err
		}
		if err := errors.Join(convert(w, bufio.NewReaderSize(file, mb)), file.Close()); err != nil {
			return err
		}
	}
	return errors.Join(w.Flush(), f.Sync())
}

// converter copies an input file as lines.
type converter func(io.Writer, io.Reader) error

func copyLines(w io.Writer, r io.Reader) error {
	_, err := io.Copy(w, r)
	return err
}

// rowsToLines makes each of teragen's binary rows a line of the same length.
func rowsToLines(w io.Writer, r io.Reader) error {
	row := make([]byte, 100)
	for {
		if _, err := io.ReadFull(r, row); err == io.EOF {
			return nil
		} else if err != nil {
			return err
		}
		for i, b := range row {
			if b == '\n' {
				row[i] = ' '
			}
		}
		row[len(row)-1] = '\n'
		if _, err := w.Write(row); err != nil {
			return err
		}
	}
}
