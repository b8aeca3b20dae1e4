// Package tezpb holds the messages of Tez: configuration, events, and the
// payloads of the shuffle and of MRInput.
package tezpb
