//go:build !race

package sorter

const raceDetector = false
