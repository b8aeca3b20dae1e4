// Package s3 is the file system behind s3a: paths, as Hadoop's S3A lays files out in a bucket:
//
//	a/b     an object is the file /a/b
//	a/c/    an empty object, the marker, is the directory /a/c
//	a/d/e   any key below a prefix makes the directory /a/d too
//
// A file appears whole when it is closed. A rename copies and then deletes, one object at a
// time. AWS's library signs the requests and finds the credentials of roles.
package s3
