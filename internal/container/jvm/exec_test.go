package jvm

import (
	"strings"
	"testing"
)

func TestJarJoinsTheClassPathInUse(t *testing.T) {
	for given, want := range map[string]string{
		"-Xmx1g | A=1 CLASSPATH=a:b/*":       "-Xmx1g | A=1 CLASSPATH=a:b/*:J",
		"-Xmx1g | A=1":                       "-Xmx1g | A=1 CLASSPATH=.:J",
		"-cp a -classpath b -X | CLASSPATH=": "-cp a -classpath b:J -X | CLASSPATH=",
		"--class-path=a | CLASSPATH=c":       "--class-path=a:J | CLASSPATH=c",
	} {
		before, after, _ := strings.Cut(given, "|")
		options, env := withJar(strings.Fields(before), strings.Fields(after), "J")
		if got := strings.Join(options, " ") + " | " + strings.Join(env, " "); got != want {
			t.Errorf("%s became %s, want %s", given, got, want)
		}
	}
}
