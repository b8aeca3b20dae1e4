// Package security holds what a task proves itself with: Hadoop's tokens, the
// files that carry them, and the signatures of shuffle requests.
//
// A token file is "HDTS", a version byte and a body. The body of version 1 is a
// protobuf message after its length. That of version 0, which the AM also sends
// with a task, is made of Writables:
//
//	vint n, n x (Text alias, identifier, password, Text kind, Text service)
//	vint m, m x (Text alias, secret)
//
// Identifiers, passwords and secrets follow their length as a vint.
package security
