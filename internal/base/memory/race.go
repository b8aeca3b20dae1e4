//go:build race

package memory

// RaceDetector says that the build looks for faults, and need not be fast.
const RaceDetector = true
