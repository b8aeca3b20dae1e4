// Mergeprofile merges CPU profiles into one for the compiler's profile-guided
// optimization, and writes it to standard output. Unlike "go tool pprof -proto",
// it drops the paths of the machine that took them.
package main

import (
	"log"
	"os"

	"github.com/google/pprof/profile"
)

func main() {
	var profiles []*profile.Profile
	for _, name := range os.Args[1:] {
		data, err := os.ReadFile(name)
		if err != nil {
			log.Fatal(err)
		}
		p, err := profile.ParseData(data)
		if err != nil {
			log.Fatalf("%s: %v", name, err)
		}
		p.Mapping = nil
		for _, location := range p.Location {
			location.Mapping = nil
		}
		profiles = append(profiles, p)
	}
	merged, err := profile.Merge(profiles)
	if err != nil {
		log.Fatal(err)
	}
	if err := merged.Write(os.Stdout); err != nil {
		log.Fatal(err)
	}
}
