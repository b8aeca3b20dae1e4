//go:build !linux

package disk

import "os"

func preallocate(*os.File, int64, int64) {}
