package hiverows

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"

	"github.com/tezling/tezling/internal/testkit/minicluster"
)

// sources decide which Hive runs and on which data, so a change to one makes Java answer again.
var sources = []string{
	"scripts/hive/pom.xml", "scripts/hive/tpc.xml", "scripts/hive/src/tezling/hive/Tpch.java", "scripts/hive/src/tezling/hive/Tpcds.java",
}

// Recorded returns stock Hive's answer to what the words of key describe. It asks only once, and keeps
// the answer in .cache.
func Recorded[T any](key []string, ask func() (T, error)) (answer T, err error) {
	name, err := fileOf(key)
	if err != nil {
		return answer, err
	}
	kept, err := os.ReadFile(name)
	if err == nil && json.Unmarshal(kept, &answer) == nil {
		return answer, nil
	}
	answer, err = ask()
	if err != nil {
		return answer, err
	}
	kept, err = json.Marshal(answer)
	if err != nil {
		return answer, err
	}
	return answer, os.WriteFile(name, kept, 0o644)
}

func fileOf(key []string) (string, error) {
	hash := sha256.New()
	for _, source := range sources {
		text, err := os.ReadFile(filepath.Join(minicluster.Root(), source))
		if err != nil {
			return "", err
		}
		hash.Write(text)
	}
	fmt.Fprintf(hash, "%q", key)
	dir := filepath.Join(minicluster.Root(), ".cache", "hive-rows")
	return filepath.Join(dir, fmt.Sprintf("%x.json", hash.Sum(nil)[:16])), os.MkdirAll(dir, 0o755)
}
