// Package dagpb holds the messages between a client and a Tez AM.
package dagpb
