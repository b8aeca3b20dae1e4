// Package orcpb holds the metadata of ORC files. Statistics are declared as bytes where they are
// nested, so that only those that a scan consults are parsed.
package orcpb
