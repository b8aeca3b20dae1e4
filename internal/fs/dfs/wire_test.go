package dfs

import (
	"bytes"
	"io"
	"net"
	"slices"
	"strings"
	"testing"
	"time"

	"google.golang.org/protobuf/proto"

	"github.com/tezling/tezling/internal/base/conf"
	"github.com/tezling/tezling/internal/fs/vfs"
	"github.com/tezling/tezling/internal/testkit/vfstest"
	"github.com/tezling/tezling/internal/wire/ipc"
	"github.com/tezling/tezling/internal/wire/ipc/digest"
	"github.com/tezling/tezling/internal/wire/pb/hadooppb"
	"github.com/tezling/tezling/internal/wire/pb/hdfspb"
)

func inboxOf(t testing.TB, source io.Reader) *inbox {
	in, err := newInbox(vfstest.Account(t), 64)
	vfstest.Must(t, err)
	t.Cleanup(in.free)
	in.reset(source)
	return in
}

// replicaStream returns what a DataNode sends for some packets of data.
func replicaStream(t testing.TB, packets, size int) []byte {
	s, err := readSettings(conf.New(nil))
	vfstest.Must(t, err)
	w := newWindow(s, vfstest.Account(t))
	defer w.free()
	stream := ipc.AppendDelimited(nil, &hdfspb.OpResponse{Status: hdfspb.Status_SUCCESS.Enum(), Read: &hdfspb.OpResponse_Read{
		Checksum: &hdfspb.Checksum{Type: &s.checksum, ChunkSize: new(uint32(s.chunkSize))}, ChunkOffset: new(uint64(0)),
	}})
	for seq := range int64(packets) {
		room, err := w.begin(1)
		vfstest.Must(t, err)
		copy(room, vfstest.Data(size))
		w.seal(seq, seq*int64(size), size)
		stream = append(stream, w.packet(seq).wire...)
		w.drop(seq)
	}
	return stream
}

func FuzzBlockReader(f *testing.F) {
	f.Add(replicaStream(f, 2, 512), uint16(5), uint16(1000))
	f.Fuzz(func(t *testing.T, stream []byte, from, length uint16) {
		r := &blockReader{conn: &socket{raw: new(timedConn)}, in: inboxOf(t, bytes.NewReader(stream)), from: int64(from), to: int64(from) + int64(length)}
		total := 0
		for err := r.accept(); err == nil && !r.done(); {
			var data []byte
			if data, err = r.next(); err == nil && (len(data) == 0 || !bytes.Contains(stream, data)) {
				t.Fatalf("a packet gave %x", data)
			}
			total += len(data)
		}
		if total > int(length) || r.done() != (total == int(length)) {
			t.Errorf("got %d bytes of %d", total, length)
		}
	})
}

// loggedIn returns both ends of a finished login.
func loggedIn(t testing.TB, level digest.QOP, cipher digest.Cipher) (client, server *digest.Layer) {
	c, s := digest.NewClient("u", "p", "hdfs/0", []digest.QOP{level}), digest.NewServer("u", "p", "0", "hdfs/0", level)
	c.Cipher = cipher
	response, err := c.Step(s.Challenge())
	vfstest.Must(t, err)
	proof, err := s.Accept(response)
	vfstest.Must(t, err)
	_, err = c.Step(proof)
	vfstest.Must(t, err)
	return &c.Layer, &s.Layer
}

func TestReadingAllocatesNothing(t *testing.T) {
	const packets, size = 12, 64 << 10
	plain := replicaStream(t, packets, size)
	sources := map[string]io.Reader{"plain": bytes.NewReader(plain)}
	for _, cipher := range []digest.Cipher{digest.RC4, digest.TripleDES} {
		client, server := loggedIn(t, digest.Privacy, cipher)
		var sealed bytes.Buffer
		_, err := (&saslChannel{out: &sealed, layer: server}).Write(plain)
		vfstest.Must(t, err)
		sources[string(cipher)] = &saslChannel{in: inboxOf(t, &sealed), layer: client}
	}
	for name, source := range sources {
		r, want := &blockReader{conn: &socket{raw: new(timedConn)}, in: inboxOf(t, source), to: packets * size}, vfstest.Data(size)
		vfstest.Must(t, r.accept())
		if n := testing.AllocsPerRun(packets-1, func() {
			if data, err := r.next(); !bytes.Equal(data, want) {
				t.Fatalf("%s: wrong data: %v", name, err)
			}
		}); n != 0 {
			t.Errorf("%s: %v allocations for each packet", name, n)
		}
	}
}

func FuzzSASLChannel(f *testing.F) {
	f.Add(append([]byte{0, 0, 0, 22}, make([]byte, 22)...), true)
	f.Fuzz(func(t *testing.T, stream []byte, padded bool) {
		client, _ := loggedIn(t, digest.Privacy, map[bool]digest.Cipher{true: digest.TripleDES}[padded])
		if n, err := (&saslChannel{in: inboxOf(t, bytes.NewReader(stream)), layer: client}).Read(make([]byte, 1)); n > 0 || err == nil {
			t.Error("a message that nobody signed was accepted")
		}
	})
}

// scriptedConn answers each write with what reply returns for it.
type scriptedConn struct {
	net.Conn
	reply   func(request []byte) []byte
	pending bytes.Buffer
}

func (c *scriptedConn) Read(p []byte) (int, error)     { return c.pending.Read(p) }
func (*scriptedConn) SetReadDeadline(time.Time) error  { return nil }
func (*scriptedConn) SetWriteDeadline(time.Time) error { return nil }

func (c *scriptedConn) Write(p []byte) (int, error) {
	c.pending.Write(c.reply(p))
	return len(p), nil
}

func shakeHands(t *testing.T, login *transferLogin, reply func([]byte) []byte) error {
	s := &socket{raw: &timedConn{conn: &scriptedConn{reply: reply}}}
	defer func() { s.frames.free() }()
	return s.protect(vfstest.Account(t), login)
}

func step(payload []byte, ciphers ...*hdfspb.CipherOption) []byte {
	return ipc.AppendDelimited(nil, &hdfspb.Handshake{Status: hdfspb.Handshake_SUCCESS.Enum(), Payload: payload, Ciphers: ciphers})
}

func FuzzHandshake(f *testing.F) {
	f.Add(slices.Concat(step(digest.NewServer("u", "p", "0", "hdfs/0", digest.Privacy).Challenge()), step([]byte("rspauth=0"))))
	f.Fuzz(func(t *testing.T, replies []byte) {
		login := &transferLogin{user: "u", password: "p", levels: []digest.QOP{digest.Privacy, digest.Auth}, aesBits: 128}
		if shakeHands(t, login, func([]byte) []byte { return replies }) == nil {
			t.Error("a DataNode that does not know the token was accepted")
		}
	})
}

func TestNoDowngradeInTheHandshake(t *testing.T) {
	for want, offer := range map[string]struct {
		level           digest.QOP
		keySize, ivSize int
	}{
		"offers the protection [auth-int]": {level: digest.Integrity},
		"does not offer AES":               {level: digest.Privacy},
		"AES key of 128 bits":              {digest.Privacy, 16, 16},
		"AES counter of 3 bytes":           {digest.Privacy, 32, 3},
	} {
		server := digest.NewServer("u", "p", "0", "hdfs/0", offer.level)
		err := shakeHands(t, &transferLogin{user: "u", password: "p", levels: []digest.QOP{digest.Privacy}, aesBits: 256}, func(request []byte) []byte {
			if bytes.HasPrefix(request, []byte(handshakeMagic)) {
				return step(server.Challenge())
			}
			var answer hdfspb.Handshake
			_, err := ipc.CutDelimited(request, &answer)
			vfstest.Must(t, err)
			proof, err := server.Accept(answer.Payload)
			vfstest.Must(t, err)
			if offer.keySize == 0 {
				return step(proof)
			}
			key, err := server.Wrap(make([]byte, offer.keySize))
			vfstest.Must(t, err)
			return step(proof, &hdfspb.CipherOption{Suite: hdfspb.CipherOption_AES_CTR.Enum(), InKey: key, InIv: make([]byte, offer.ivSize)})
		})
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestChoiceOfLogin(t *testing.T) {
	root := vfs.Path{Scheme: "hdfs", Authority: "127.0.0.1:1", Path: "/"}
	for _, c := range []struct {
		levels, key, value string
		port               uint32
		identifier, want   string
	}{
		{levels: " Privacy , integrity", port: 9866, identifier: "id", want: "login"},
		{levels: "", port: 1004, identifier: "id", want: "plain"},
		{levels: "authentication,privacy", port: 1004, identifier: "id", want: "plain"},
		{levels: "integrity", port: 1004, identifier: "id", want: "privileged port"},
		{levels: "privacy", port: 9866, want: "no block tokens"},
		{levels: "privacy", key: fallbackKey, value: "true", port: 9866, want: "plain"},
		{levels: "privacy", key: "hadoop.security.authentication", value: "simple", port: 9866, want: "plain"},
		{key: encryptKey, value: "true", port: 9866, want: "does not encrypt"},
		{levels: "secrecy", want: "not a level"},
		{levels: "privacy", key: "hadoop.security.saslproperties.resolver.class", value: "own.Resolver", want: "hand-over"},
		{levels: "privacy", key: "dfs.data.transfer.saslproperties.resolver.class", value: "own.Resolver", want: "hand-over"},
	} {
		settings := options{"hadoop.security.authentication": "kerberos", levelsKey: c.levels}
		settings[c.key] = c.value
		var login *transferLogin
		fsys, err := NewPool("me").FS(vfs.Client(conf.New(settings)), root)
		if f, ok := fsys.(*fileSystem); ok {
			f.namenode.defaults.Store(new(hdfspb.GetServerDefaultsResponse))
			token, _ := proto.Marshal(&hadooppb.Token{Identifier: []byte(c.identifier), Password: []byte{}, Kind: new(""), Service: new("")})
			login, err = f.transferLogin(t.Context(), &hdfspb.Datanode{Id: &hdfspb.DatanodeID{XferPort: &c.port}}, token)
		}
		got := "plain"
		switch {
		case unsupported(err):
			got = "hand-over"
		case err != nil:
			got = "error: " + err.Error()
		case login != nil:
			got = "login"
		}
		if !strings.Contains(got, c.want) {
			t.Errorf("%+v gave %s", c, got)
		}
	}
}
