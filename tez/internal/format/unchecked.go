//go:build !race && !asan && !msan

package format

const checked = false
