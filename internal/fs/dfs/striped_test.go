package dfs

import (
	"bytes"
	"context"
	"crypto/aes"
	"crypto/cipher"
	"errors"
	"fmt"
	"math/bits"
	"net"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/klauspost/reedsolomon"

	"github.com/tezling/tezling/internal/fs/vfs"
	"github.com/tezling/tezling/internal/testkit/vfstest"
)

// Small cells and blocks put many boundaries into little data.
const testCell, testBlock = 64 << 10, 1 << 20

// codedDir returns a directory under a policy of three blocks, which the shared cluster can hold.
func codedDir(dir vfs.Path, java *vfstest.Java, codec string) vfs.Path {
	dir = dir.Join(codec)
	java.Set(options{"dfs.blocksize": "1m"})
	java.Expect("ok", "erasure-code", dir.String(), codec+"-2-1-64k")
	return dir
}

// cutOff keeps a file system from reaching the DataNodes that hold some blocks of a file's first group.
func cutOff(t *testing.T, f *fileSystem, p vfs.Path, indexes ...byte) {
	blocks, err := f.mapBlocks(t.Context(), p, 0, 1)
	vfstest.Must(t, err)
	group := blocks.known.Blocks[0]
	f.pool.dialDatanode = func(ctx context.Context, network, to string) (net.Conn, error) {
		for i, node := range group.Nodes {
			if address(node, false) == to && slices.Contains(indexes, group.Indexes[i]) {
				return nil, syscall.ECONNREFUSED
			}
		}
		return new(net.Dialer).DialContext(ctx, network, to)
	}
}

func TestErasureCoding(t *testing.T) {
	f, root := setUp(t, nil)
	ctx := t.Context()
	sizes := vfstest.Around(testCell, 2*testCell, 3*testCell, 2*testBlock, 2*testBlock+testCell)
	var before, after vfstest.Java
	dirs := []vfs.Path{codedDir(root, &before, "XOR"), codedDir(root, &before, "RS")}
	for _, dir := range dirs {
		for _, size := range sizes {
			before.Write(t, "put", dir.Join("java", fmt.Sprint(size)), vfstest.Data(size))
		}
	}
	before.Run(t)
	for _, dir := range dirs {
		vfstest.Must(t, f.Inspect(ctx, dir.Join("go")))
		for _, size := range sizes {
			vfstest.Must(t, vfstest.Write(ctx, f, dir.Join("go", fmt.Sprint(size)), vfstest.Data(size)))
			after.Holds(dir.Join("go", fmt.Sprint(size)), vfstest.Data(size))
		}
	}
	after.Run(t)

	// Java's files prove the decoder, which then proves the parity of Go's.
	for _, dir := range dirs {
		for _, size := range sizes[1:] {
			for _, writer := range []string{"java", "go"} {
				for lost := range byte(3) {
					p := dir.Join(writer, fmt.Sprint(size))
					cutOff(t, f, p, lost)
					vfstest.Holds(t, f, p, vfstest.Data(size))
					vfstest.HoldsRanges(t, f, p, vfstest.Data(size), 2)
				}
			}
		}
	}

	t.Run("blocks that end within a cell", func(t *testing.T) {
		odd, _ := setUp(t, options{"dfs.blocksize": fmt.Sprint(testBlock + 512)})
		p, data := dirs[0].Join("odd"), vfstest.Data(5*testBlock)
		vfstest.Must(t, vfstest.Write(ctx, odd, p, data))
		vfstest.Holds(t, odd, p, data)
		after = vfstest.Java{}
		after.Holds(p, data)
		after.Run(t)
	})
	t.Run("no descriptor for the parity", func(t *testing.T) {
		dialled := false
		f.pool.dialDatanode = func(ctx context.Context, network, to string) (net.Conn, error) {
			if dialled {
				return nil, syscall.EMFILE
			}
			dialled = true
			return new(net.Dialer).DialContext(ctx, network, to)
		}
		if err := vfstest.Write(ctx, f, dirs[0].Join("new"), []byte("x")); !errors.Is(err, syscall.EMFILE) {
			t.Errorf("got %v", err)
		}
	})
	t.Run("too many lost", func(t *testing.T) {
		p := dirs[0].Join("go", fmt.Sprint(2*testBlock))
		cutOff(t, f, p, 0, 2)
		_, err := vfstest.Read(ctx, f, p)
		if !errors.Is(err, syscall.ECONNREFUSED) || !strings.Contains(err.Error(), "than the 1 that XOR-2-1-64k allows") {
			t.Errorf("got %v", err)
		}
		if err := vfstest.Write(ctx, f, dirs[0].Join("new"), vfstest.Data(testBlock)); !errors.Is(err, syscall.ECONNREFUSED) {
			t.Errorf("writing gave %v", err)
		}
	})
	t.Run("written without a node", func(t *testing.T) {
		cutOff(t, f, dirs[1].Join("go", fmt.Sprint(2*testBlock)), 0)
		var java vfstest.Java
		for _, size := range sizes {
			p := dirs[1].Join("partial", fmt.Sprint(size))
			vfstest.Must(t, vfstest.Write(ctx, f, p, vfstest.Data(size)))
			java.Holds(p, vfstest.Data(size))
		}
		java.Run(t)
	})
}

func TestIdleStripesStayOpenAndABrokenOneFails(t *testing.T) {
	f, root := setUp(t, nil)
	var java vfstest.Java
	dir := codedDir(root, &java, "XOR")
	java.Run(t)
	data := vfstest.Data(5 * testCell)
	for _, broken := range []bool{false, true} {
		file, err := f.Create(t.Context(), dir.Join("file"), true)
		vfstest.Must(t, err)
		defer file.Abort()
		_, err = file.Write(data[:3*testCell+9])
		w := file.(*writer)
		vfstest.Must(t, errors.Join(err, w.step(w.stream.heartbeat)))
		if broken {
			vfstest.Must(t, w.stream.(*striper).lanes[2].pipe.conn.raw.conn.Close())
		}
		_, err = file.Write(data[3*testCell+9:])
		err = errors.Join(err, file.Close())
		if !broken {
			vfstest.Must(t, err)
			vfstest.Holds(t, f, dir.Join("file"), data)
		} else if err == nil || !strings.Contains(err.Error(), "broke") {
			t.Errorf("got %v", err)
		}
	}
}

func TestKeyStreamAtAnyOffset(t *testing.T) {
	block, err := aes.NewCipher(vfstest.Data(32))
	vfstest.Must(t, err)
	// The counter carries into its upper half, and then wraps.
	for _, iv := range [][16]byte{{1}, {8: 255, 255, 255, 255, 255, 255, 255, 250}, [16]byte(bytes.Repeat([]byte{255}, 16))} {
		want := make([]byte, 300)
		cipher.NewCTR(block, iv[:]).XORKeyStream(want, want)
		for offset := range want {
			got := make([]byte, len(want)-offset)
			fileKey{block, iv}.streamAt(int64(offset)).XORKeyStream(got, got)
			if !bytes.Equal(got, want[offset:]) {
				t.Fatalf("the stream from byte %d is wrong for the IV %x", offset, iv)
			}
		}
	}
}

// The library's Cauchy coder is a second opinion on policies that are too wide for the shared cluster.
func TestEveryLossIsSolved(t *testing.T) {
	const size = 100
	for _, c := range []coding{builtInCodings[1], builtInCodings[2], builtInCodings[5]} {
		coder, err := reedsolomon.New(c.data, c.parity, reedsolomon.WithCauchyMatrix())
		vfstest.Must(t, err)
		want := slices.Collect(slices.Chunk(vfstest.Data((c.data+c.parity)*size), size))
		vfstest.Must(t, coder.Encode(want))
		for lost := range uint(1) << len(want) {
			if bits.OnesCount(lost) > c.parity {
				continue
			}
			var shards [][]byte
			var losses []loss
			for data, standIn := 0, c.data; data < c.data; data++ {
				index := data
				for ; lost>>index&1 == 1; standIn++ {
					index = standIn
				}
				if index != data {
					losses = append(losses, loss{data, index - c.data})
				}
				shards = append(shards, bytes.Clone(want[index]))
			}
			shards = append(shards, make([]byte, size))
			c.solve(shards, losses)
			if !slices.EqualFunc(shards[:c.data], want[:c.data], bytes.Equal) {
				t.Fatalf("%s without the blocks %b is wrong", c, lost)
			}
		}
	}
}
