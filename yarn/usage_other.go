//go:build !linux

package yarn

import "github.com/shirou/gopsutil/v3/process"

func fileBacked(*process.Process) int64 { return 0 }

func hasChildren() bool { return false }
