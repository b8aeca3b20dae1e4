//go:build storage

package storage

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"testing"

	"github.com/tezling/tezling/internal/fs/vfs"
	"github.com/tezling/tezling/internal/testkit/minicluster"
	"github.com/tezling/tezling/internal/testkit/vfstest"
)

// A block has two cells, so that a group has two stripes.
const cell, block = 1 << 20, 2 << 20

func TestErasureCoding(t *testing.T) {
	for _, policy := range []struct {
		codec        string
		data, parity int
	}{{"XOR", 2, 1}, {"RS", 3, 2}, {"RS", 6, 3}, {"RS", 10, 4}} {
		name := fmt.Sprintf("%s-%d-%d-1024k", policy.codec, policy.data, policy.parity)
		t.Run(name, func(t *testing.T) { checkPolicy(t, name, policy.data, policy.parity) })
	}
}

// checkPolicy has just enough DataNodes, so that each holds a block of every group.
func checkPolicy(t *testing.T, name string, data, parity int) {
	s := start(t, settings{
		"minicluster.datanodes": fmt.Sprint(data + parity), "dfs.blocksize": fmt.Sprint(block), "dfs.client.retry.window.base": "1",
		"dfs.block.access.token.enable": "true", "dfs.namenode.redundancy.considerLoad": "false",
		"dfs.client.block.write.locateFollowingBlock.initial.delay.ms": "20", "dfs.client.block.write.locateFollowingBlock.retries": "10",
	}, minicluster.HDFSOnly)
	ctx, coded := t.Context(), s.subject(t, "/coded")
	fsys, dir := coded.FS, coded.Dir
	boundaries := []int{data * block, data*block + cell, data*block + data*cell}
	for i := range data {
		boundaries = append(boundaries, (i+1)*cell)
	}
	sizes := vfstest.Around(boundaries...)
	before := s.java()
	before.Expect("ok", "erasure-code", dir.String(), name)
	for _, size := range sizes {
		before.Write(t, "put", dir.Join("java", fmt.Sprint(size)), vfstest.Data(size))
	}
	before.Run(t)
	t.Run("contract", func(t *testing.T) { vfstest.Contract(t, s.subject(t, "/coded/contract")) })
	for _, size := range sizes {
		must(t, vfstest.Write(ctx, fsys, dir.Join("go", fmt.Sprint(size)), vfstest.Data(size)))
	}
	crossRead := func() {
		java := s.java()
		for _, size := range sizes {
			want := vfstest.Data(size)
			vfstest.Holds(t, fsys, dir.Join("java", fmt.Sprint(size)), want)
			vfstest.HoldsRanges(t, fsys, dir.Join("java", fmt.Sprint(size)), want, 2)
			java.Holds(dir.Join("go", fmt.Sprint(size)), want)
		}
		java.Run(t)
	}
	crossRead()

	t.Run("corrupt cells", func(t *testing.T) {
		for count := parity; count <= parity+1; count++ {
			p, want := dir.Join("corrupt", fmt.Sprint(count)), vfstest.Data(data*block-count-7)
			must(t, vfstest.Write(ctx, fsys, p, want))
			for i := range min(count, data) {
				s.corrupt(t, want[i*cell:][:64])
			}
			if count == parity {
				vfstest.Holds(t, fsys, p, want)
			} else if _, err := vfstest.Read(ctx, fsys, p); !errors.Is(err, vfs.ErrChecksum) {
				t.Errorf("%d corrupt cells gave %v", count, err)
			}
		}
	})

	for node := range parity {
		must(t, s.StopDataNode(ctx, node))
	}
	crossRead()
	late, java := vfstest.Data(2*data*block+5), s.java()
	must(t, vfstest.Write(ctx, fsys, dir.Join("late"), late))
	java.Holds(dir.Join("late"), late)
	java.Run(t)

	must(t, s.StopDataNode(ctx, parity))
	_, err := vfstest.Read(ctx, fsys, dir.Join("java", fmt.Sprint(data*block)))
	expect(t, err, "cannot be rebuilt", name, "connection refused")
	expect(t, vfstest.Write(ctx, fsys, dir.Join("too late"), late), "cannot be written", name)
}

// corrupt changes a byte in the first cell of the inner block that starts in some way.
func (s site) corrupt(t *testing.T, start []byte) {
	names, err := filepath.Glob(filepath.Join(s.Dir, "hdfs/data/*/current/*/current/finalized/*/*/blk_*[0-9]"))
	must(t, err)
	for _, name := range names {
		content, err := os.ReadFile(name)
		if errors.Is(err, fs.ErrNotExist) { // of a file that was deleted
			continue
		}
		must(t, err)
		if bytes.HasPrefix(content, start) {
			content[cell/2]++
			must(t, os.WriteFile(name, content, 0o600))
			return
		}
	}
	t.Fatal("no block has the cell")
}
