// Package hashes holds the hashes that Go and Java must agree on: those of Hive's buckets, of its Bloom
// filters and of its sketches of distinct values.
package hashes
