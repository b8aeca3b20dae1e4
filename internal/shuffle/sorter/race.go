//go:build race

package sorter

// raceDetector turns off reads beyond a key's length. Their bytes are masked
// away, but may be another goroutine's.
const raceDetector = true
