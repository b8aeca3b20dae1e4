//go:build race || asan || msan

package format

// checked says that reading beyond a slice would be reported.
const checked = true
