package dfs

import (
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"slices"
	"time"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/emptypb"

	"github.com/tezling/tezling/internal/base/conf"
	"github.com/tezling/tezling/internal/fs/vfs"
	"github.com/tezling/tezling/internal/wire/ipc/digest"
	"github.com/tezling/tezling/internal/wire/pb/hadooppb"
	"github.com/tezling/tezling/internal/wire/pb/hdfspb"
)

const (
	levelsKey  = "dfs.data.transfer.protection"
	encryptKey = "dfs.encrypt.data.transfer"
	suitesKey  = encryptKey + ".cipher.suites"
	keyBitsKey = encryptKey + ".cipher.key.bitlength"
)

// protection is what the site demands of connections to DataNodes.
type protection struct {
	levels  []digest.QOP // in order of preference; none if security is off
	encrypt bool
	aesBits int // the least for an AES key under privacy; 0 if AES is not asked for
}

func readProtection(c *conf.Conf) (p protection, err error) {
	if err := vfs.Require(c, "dfs.trustedchannel.resolver.class", "org.apache.hadoop.hdfs.protocol.datatransfer.TrustedChannelResolver"); err != nil {
		return p, err
	}
	p.encrypt = c.Bool(encryptKey, false)
	if securityOn(c) {
		if p.levels, err = readLevels(c); err != nil {
			return p, err
		}
	}
	switch suite := c.Trimmed(suitesKey, ""); suite {
	case "":
	case "AES/CTR/NoPadding":
		p.aesBits = max(128, c.Int(keyBitsKey, 128))
	default:
		return p, vfs.Unsupportedf("%s is %q, and Go has only AES/CTR/NoPadding", suitesKey, suite)
	}
	return p, nil
}

func readLevels(c *conf.Conf) (levels []digest.QOP, err error) {
	if levels, err = digest.ParseLevels(c.Trimmed(levelsKey, "")); err != nil {
		return nil, fmt.Errorf("%s: %w", levelsKey, err)
	}
	if len(levels) == 0 {
		return nil, nil
	}
	resolver := "dfs.data.transfer.saslproperties.resolver.class"
	if c.Trimmed(resolver, "") == "" {
		resolver = "hadoop.security.saslproperties.resolver.class"
	}
	return levels, vfs.Require(c, resolver, "org.apache.hadoop.security.SaslPropertiesResolver")
}

// transferLogin is the client's side of a handshake with a DataNode.
type transferLogin struct {
	user, password string
	levels         []digest.QOP
	cipher         digest.Cipher
	aesBits        int
}

// transferLogin returns the login that a DataNode expects, or nil for none.
func (f *fileSystem) transferLogin(ctx context.Context, node *hdfspb.Datanode, blockToken []byte) (*transferLogin, error) {
	p, encode := &f.transfer, base64.StdEncoding.EncodeToString
	defaults, err := f.serverDefaults(ctx)
	switch {
	case err != nil:
		return nil, err
	case defaults.GetDefaults().GetEncryptDataTransfer():
		key, err := f.dataEncryptionKey(ctx)
		if err != nil {
			return nil, err
		}
		return &transferLogin{
			user: fmt.Sprintf("%d %s %s", int32(key.GetId()), key.GetPoolId(), encode(key.Nonce)), password: encode(key.Secret),
			levels: []digest.QOP{digest.Privacy}, cipher: digest.Cipher(key.GetAlgorithm()), aesBits: p.aesBits,
		}, nil
	case f.namenode.allowSimple && !f.namenode.secure(): // the site allows for insecure clusters
		return nil, nil
	case p.encrypt:
		return nil, fmt.Errorf("%s is true here, but the cluster does not encrypt; give both sides the same value", encryptKey)
	case len(p.levels) == 0:
		return nil, nil
	}
	var token hadooppb.Token
	switch err := proto.Unmarshal(blockToken, &token); {
	case err != nil:
		return nil, fmt.Errorf("the block's token is malformed: %w", err)
	case len(token.Identifier) == 0:
		return nil, fmt.Errorf("%s is set, but the NameNode issues no block tokens; set dfs.block.access.token.enable there", levelsKey)
	case node.GetId().GetXferPort() >= 1024:
		return &transferLogin{user: encode(token.Identifier), password: encode(token.Password), levels: p.levels, aesBits: p.aesBits}, nil
	case slices.Contains(p.levels, digest.Auth): // only root can listen there, which authenticates the node
		return nil, nil
	default:
		return nil, fmt.Errorf("on a privileged port it protects no data, which %s demands; "+
			"move it to a port above 1023, or add authentication to the setting", levelsKey)
	}
}

func (f *fileSystem) dataEncryptionKey(ctx context.Context) (*hdfspb.EncryptionKey, error) {
	if key := f.encryptionKey.Load(); key != nil && time.Now().UnixMilli() < int64(key.GetExpiry()) {
		return key, nil
	}
	var response hdfspb.GetEncryptionKeyResponse
	if err := f.call(ctx, "getDataEncryptionKey", new(emptypb.Empty), &response); err != nil {
		return nil, err
	}
	if response.Key == nil {
		return nil, errors.New("the cluster encrypts data transfer, but its NameNode issues no key; set dfs.block.access.token.enable there")
	}
	f.encryptionKey.Store(response.Key)
	return response.Key, nil
}
