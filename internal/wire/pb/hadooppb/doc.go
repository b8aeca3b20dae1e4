// Package hadooppb holds the messages of Hadoop RPC and of token files.
package hadooppb
