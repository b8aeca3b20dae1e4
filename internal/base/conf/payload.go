package conf

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"slices"
	"unsafe"

	"github.com/klauspost/compress/s2"
	"github.com/klauspost/compress/zlib"
	"google.golang.org/protobuf/encoding/protowire"
)

const (
	snappyMagic  = "\x82SNAPPY\x00"
	snappyHeader = snappyMagic + "\x00\x00\x00\x01\x00\x00\x00\x01"
	snappyChunk  = 32 << 10

	// maxSize bounds an unpacked payload or an XML file. Hive's largest
	// payloads, which embed query plans, are tens of MiB.
	maxSize = 256 << 20

	// Field numbers of tezpb.Configuration and tezpb.PlanKeyValuePair, which
	// are read by hand here: that spares three allocations per setting.
	pairField, keyField, valueField = 1, 1, 2
)

var errTooLarge = fmt.Errorf("it is larger than the limit of %d MiB", maxSize>>20)

// WithPayload returns a private copy of base with a user payload's settings on
// top. Base may be nil and payload empty. Tez 0.9 reads a payload as the whole
// configuration, so one in its format keeps only the -D options of base.
func WithPayload(base Source, payload []byte) (*Conf, error) {
	c := Over(base)
	if len(payload) == 0 {
		return c, nil
	}
	d, err := decodePayload(payload)
	if err != nil {
		return nil, err
	}
	if !isSnappy(payload) {
		c = &Conf{path: c.path, properties: c.properties}
	}
	c.top, c.ownsTop = &layer{pairs: d.pairs, below: c.top, source: d}, false
	return c, nil
}

func decodePayload(payload []byte) (*decoded, error) {
	if d := recall(payload); d != nil {
		return d, nil
	}
	message, err := unwrap(payload)
	if err != nil {
		return nil, fmt.Errorf("unpacking the user payload as a Tez configuration: %w", err)
	}
	pairs, err := decodePairs(message)
	if err != nil {
		return nil, fmt.Errorf("decoding the user payload as a Tez configuration: %w", err)
	}
	var alone Conf
	alone.setAll(pairs)
	return remember(payload, alone.top.pairs), nil
}

// EncodePayload returns pairs as a user payload for Tez 0.10 and later.
func EncodePayload(pairs map[string]string) []byte {
	var message, entry []byte
	for _, key := range oldNamesFirst(pairs) {
		entry = protowire.AppendString(protowire.AppendTag(entry[:0], keyField, protowire.BytesType), key)
		entry = protowire.AppendString(protowire.AppendTag(entry, valueField, protowire.BytesType), pairs[key])
		message = protowire.AppendBytes(protowire.AppendTag(message, pairField, protowire.BytesType), entry)
	}
	payload := []byte(snappyHeader)
	for chunk := range slices.Chunk(message, snappyChunk) {
		block := s2.EncodeSnappy(nil, chunk)
		payload = append(binary.BigEndian.AppendUint32(payload, uint32(len(block))), block...)
	}
	return payload
}

func isSnappy(payload []byte) bool { return bytes.HasPrefix(payload, []byte(snappyMagic)) }

func unwrap(payload []byte) ([]byte, error) {
	if isSnappy(payload) {
		return unwrapSnappy(payload)
	}
	r, err := zlib.NewReader(bytes.NewReader(payload))
	if err != nil {
		return nil, err
	}
	return readLimited(r)
}

func readLimited(r io.Reader) ([]byte, error) {
	data, err := io.ReadAll(io.LimitReader(r, maxSize+1))
	if len(data) > maxSize {
		return nil, errTooLarge
	}
	return data, err
}

func unwrapSnappy(payload []byte) ([]byte, error) {
	if len(payload) < len(snappyHeader) {
		return nil, io.ErrUnexpectedEOF
	}
	message := make([]byte, 0, min(4*len(payload), maxSize))
	for rest := payload[len(snappyHeader):]; len(rest) > 0; {
		if len(rest) < 4 || int(binary.BigEndian.Uint32(rest)) > len(rest)-4 {
			return nil, io.ErrUnexpectedEOF
		}
		block := rest[4:][:binary.BigEndian.Uint32(rest)]
		rest = rest[4+len(block):]
		size, err := s2.DecodedLen(block)
		if err != nil || size > 32*len(block) { // Snappy's best ratio is 64 to 3
			return nil, s2.ErrCorrupt
		}
		start := len(message)
		if start+size > maxSize {
			return nil, errTooLarge
		}
		message = slices.Grow(message, size)[:start+size]
		if _, err := s2.Decode(message[start:], block); err != nil {
			return nil, err
		}
	}
	return message, nil
}

type pair struct{ key, value string }

func (c *Conf) setAll(pairs []pair) {
	c.push(len(pairs))
	for _, p := range pairs {
		c.top.set(p.key, p.value)
	}
}

// decodePairs reads a tezpb.Configuration. Its strings lie in the message, which must not change.
func decodePairs(message []byte) ([]pair, error) {
	text := unsafe.String(unsafe.SliceData(message), len(message))
	const usualPair = 48
	pairs := make([]pair, 0, min(len(message)/usualPair, 4096))
	err := eachField(message, 0, func(field protowire.Number, start, end int) error {
		if field != pairField {
			return nil
		}
		var p pair
		var hasKey, hasValue bool
		err := eachField(message[:end], start, func(field protowire.Number, start, end int) error {
			switch field {
			case keyField:
				p.key, hasKey = text[start:end], true
			case valueField:
				p.value, hasValue = text[start:end], true
			}
			return nil
		})
		if err == nil && (!hasKey || !hasValue) {
			return errors.New("a setting lacks its key or its value")
		}
		pairs = append(pairs, p)
		return err
	})
	return pairs, err
}

// eachField visits the content of every length-delimited field in message[at:].
func eachField(message []byte, at int, visit func(field protowire.Number, start, end int) error) error {
	for at < len(message) {
		field, kind, n := protowire.ConsumeTag(message[at:])
		if n < 0 {
			return protowire.ParseError(n)
		}
		at += n
		var content []byte
		if kind == protowire.BytesType {
			content, n = protowire.ConsumeBytes(message[at:])
		} else {
			n = protowire.ConsumeFieldValue(field, kind, message[at:])
		}
		if n < 0 {
			return protowire.ParseError(n)
		}
		at += n
		if kind == protowire.BytesType {
			if err := visit(field, at-len(content), at); err != nil {
				return err
			}
		}
	}
	return nil
}

// OwnClientKey is true in the payloads of a job that was submitted from Go. Its tasks
// have no Java to agree with, and none to be handed to.
const OwnClientKey = "tezling.mapreduce.own-client"
