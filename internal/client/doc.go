// Package client holds what runs off the cluster. A [Site] installs a [Bundle] and
// checks its settings, [Logs] explains where tasks ran, and a [Runner] submits
// plans to YARN for the SDK and for tezling stream.
package client
