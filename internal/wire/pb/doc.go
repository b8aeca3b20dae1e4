// Package pb holds, in its sub-packages, the protobuf messages that tezling
// exchanges with Hadoop and Tez. Each .proto file declares only the fields in
// use, under a package name of our own, so that nothing collides with other
// modules' copies of Hadoop's messages. Only numbers and types reach the wire.
//
// After editing a .proto file, run "go generate ./internal/wire/pb".
package pb

//go:generate go run -C ../../../tools/protogen . ../../internal/wire/pb
