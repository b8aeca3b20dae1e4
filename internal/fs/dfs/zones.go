package dfs

import (
	"cmp"
	"context"
	"crypto/aes"
	"crypto/cipher"
	"encoding/binary"
	"fmt"
	"math/bits"
	"strings"

	"github.com/tezling/tezling/internal/base/conf"
	"github.com/tezling/tezling/internal/fs/kms"
	"github.com/tezling/tezling/internal/fs/vfs"
	"github.com/tezling/tezling/internal/wire/pb/hdfspb"
	"github.com/tezling/tezling/security"
)

const (
	// The numbers of AES/CTR/NoPadding, and of the only version of encryption zones.
	zoneSuite, zoneVersion = 2, 2

	keyProviderKey = "hadoop.security.key.provider.path"
)

// fileKey encrypts and decrypts one file.
type fileKey struct {
	block cipher.Block
	iv    [aes.BlockSize]byte
}

// streamAt returns the key stream from an offset on. The counter is the IV plus the
// number of the offset's block, in 128 bits.
func (k fileKey) streamAt(offset int64) cipher.Stream {
	var counter, skipped [aes.BlockSize]byte
	low, carry := bits.Add64(binary.BigEndian.Uint64(k.iv[8:]), uint64(offset/aes.BlockSize), 0)
	binary.BigEndian.PutUint64(counter[:], binary.BigEndian.Uint64(k.iv[:])+carry)
	binary.BigEndian.PutUint64(counter[8:], low)
	stream := cipher.NewCTR(k.block, counter[:])
	stream.XORKeyStream(skipped[:], skipped[:offset%aes.BlockSize])
	return stream
}

// decrypter reads a file of an encryption zone.
type decrypter struct {
	vfs.Reader
	key    fileKey
	stream cipher.Stream
}

func (d *decrypter) Read(p []byte) (int, error) {
	n, err := d.Reader.Read(p)
	d.stream.XORKeyStream(p[:n], p[:n])
	return n, err
}

func (d *decrypter) MoveTo(offset, expect int64) error {
	err := d.Reader.MoveTo(offset, expect)
	if err == nil {
		d.stream = d.key.streamAt(offset)
	}
	return err
}

func checkCipher(suite, version uint32) error {
	if suite != zoneSuite || version != zoneVersion {
		return vfs.Unsupportedf("the encryption zone has another cipher than AES/CTR/NoPadding")
	}
	return nil
}

// fileKey has the KMS decrypt a file's key.
func (f *fileSystem) fileKey(ctx context.Context, e *hdfspb.Encryption) (fileKey, error) {
	if err := checkCipher(e.GetSuite(), e.GetVersion()); err != nil {
		return fileKey{}, err
	}
	if len(e.Iv) != aes.BlockSize {
		return fileKey{}, fmt.Errorf("the NameNode gave an IV of %d bytes", len(e.Iv))
	}
	server, err := f.keyServer(ctx)
	if err != nil {
		return fileKey{}, err
	}
	material, err := server.Decrypt(ctx, kms.SealedKey{Name: e.GetKeyName(), Version: e.GetKeyVersion(), IV: e.Iv, Material: e.SealedKey})
	if err != nil {
		return fileKey{}, err
	}
	defer clear(material)
	block, err := aes.NewCipher(material)
	return fileKey{block, [aes.BlockSize]byte(e.Iv)}, err
}

// keyProvider returns the URI of this HDFS's keys, from where Java takes it. It may be empty.
func (f *fileSystem) keyProvider(ctx context.Context) (string, error) {
	if uri, ok := f.pool.identity.tokens.Load().Secret("dfs-kms-" + f.root.String()); ok {
		return string(uri), nil
	}
	own := f.config.Trimmed(keyProviderKey, "")
	if f.config.Bool("dfs.client.ignore.namenode.default.kms.uri", false) {
		return own, nil
	}
	response, err := f.serverDefaults(ctx)
	return cmp.Or(response.GetDefaults().GetKeyProvider(), own), err
}

func (f *fileSystem) keyServer(ctx context.Context) (*kms.Client, error) {
	uri, err := f.keyProvider(ctx)
	if err != nil {
		return nil, err
	}
	if uri == "" {
		return nil, fmt.Errorf("the file is in an encryption zone, but no KMS is known; set %s", keyProviderKey)
	}
	return f.pool.keyServer(f.config, uri)
}

// keyServer returns the one client of a KMS, which lasts until the pool is closed.
func (p *Pool) keyServer(c *conf.Conf, uri string) (*kms.Client, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if server := p.keyServers[uri]; server != nil {
		return server, nil
	}
	user := kms.User{Name: p.identity.user, RealName: p.identity.realUser, Tokens: p.identity.tokens.Load()}
	if login := p.identity.webLogin.Load(); login != nil {
		user.Login = *login
	}
	server, err := kms.NewClient(c, uri, user)
	if err != nil {
		return nil, err
	}
	if p.keyServers == nil {
		p.keyServers = make(map[string]*kms.Client)
	}
	p.keyServers[uri] = server
	return server, nil
}

// addKeyServerToken gets a token of the KMS, if this HDFS has one.
func (f *fileSystem) addKeyServerToken(ctx context.Context, renewer string, tokens map[string]security.Token) error {
	uri, err := f.keyProvider(ctx)
	if err != nil || !strings.HasPrefix(uri, kms.Scheme) {
		return err
	}
	server, err := f.pool.keyServer(f.config, uri)
	if err != nil {
		return err
	}
	token, err := server.DelegationToken(ctx, renewer)
	if err != nil {
		return err
	}
	// The AM asks for a token of its own, which it cannot get, unless it finds this one under Java's alias.
	alias := token.Service
	if f.config.Trimmed(keyProviderKey, "") != "" {
		alias, err = server.FirstAddress(ctx)
	}
	if err == nil {
		tokens[alias] = token
	}
	return err
}
