// Package jars holds the Java that ships, built from the folders of java/. The jars are
// committed, so that installing needs only Go. Callers must not change them.
package jars

import _ "embed"

//go:generate ../../../scripts/buildjar.sh shim shim.jar
//go:generate ../../../scripts/buildjar.sh conditional conditional.jar
//go:generate ../../../scripts/buildjar.sh hive hive.jar

// Shim lets a JVM go on with a task that the AM has handed to tezling.
//
//go:embed shim.jar
var Shim []byte

// Conditional is the AM's plugin for conditional groups, and their API for Java clients.
//
//go:embed conditional.jar
var Conditional []byte

// Hive is the hook that exports Hive's plans.
//
//go:embed hive.jar
var Hive []byte
