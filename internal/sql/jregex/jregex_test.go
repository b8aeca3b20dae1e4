package jregex

import (
	"fmt"
	"math"
	"math/rand/v2"
	"os/exec"
	"strings"
	"testing"
	"unicode/utf8"
)

var (
	pieces = strings.Fields(`a a b b B k é , . . ^ $ $ | | ( ( (?: ) ) ) * + ? *? +? ?? {2} {1,2} {0,} \d \s \S \w \W \n \r \. \\ \x41 \u00e9
		[ab] [^a] [a-c] [^\s,] [\w-] [a\-z] [-a] [\d-a] [a-\d] [+--] [A-z] [^^] [&a] [\S\d] [^\W] \p{Punct} \p{Upper} ] } - &`)
	letters = []string{"a", "a", "b", "B", "A", "c", "K", "\u212a", "é", "É", "1", ",", ".", "-", " ", "\v", "\n", "\r", "\r\n", "\u2028", "😀", "\\", "]"}
)

func randomText(random *rand.Rand, from []string, most int) string {
	var text string
	for range random.IntN(most + 1) {
		text += from[random.IntN(len(from))]
	}
	return text
}

func describe(p *Pattern, replacement, text string) string {
	with, _ := p.Replacement(replacement)
	return fmt.Sprintf("%v\t%s\t%s", p.Matches(text), p.AppendReplaced(nil, text, with, math.MaxInt), strings.Join(p.Split(nil, text, -1), "|"))
}

func TestSameAsJava(t *testing.T) {
	if testing.Short() {
		t.Skip("needs Java")
	}
	random := rand.New(rand.NewPCG(3, 4))
	var questions, answers []string
	for len(questions) < 100_000 {
		pattern := []string{"", "", "", "(?i)", "(?s)"}[random.IntN(5)] + randomText(random, pieces, 8)
		p, err := Compile(pattern)
		if err != nil {
			continue
		}
		replacement := "<"
		for group := range p.Groups() + 1 {
			replacement += fmt.Sprintf(`$%d\$`, group)
		}
		for _, replacement := range []string{replacement, replacement, replacement, replacement, ""} {
			text := randomText(random, letters[:max(3, random.IntN(2*len(letters))%(len(letters)+1))], 6)
			questions = append(questions, pattern+"\t"+replacement+"\t"+text)
			answers = append(answers, describe(p, replacement, text))
		}
	}
	java := exec.CommandContext(t.Context(), "java", "testdata/Oracle.java")
	java.Stdin = strings.NewReader(strings.Join(questions, "\x00"))
	output, err := java.Output()
	if err != nil {
		t.Fatal(err)
	}
	faults := 0
	for i, want := range strings.Split(string(output), "\x00")[:len(questions)] {
		if answers[i] != want && faults < 20 {
			faults++
			t.Errorf("%q gives %q, not %q", questions[i], answers[i], want)
		}
	}
}

func TestPatternsWithoutTwins(t *testing.T) {
	for _, pattern := range []string{`a(?=b)`, `(?<!a)b`, `(a)\1`, `a++`, `\bword`, `\p{L}`, `[a&&b]`, `[a[b]]`, `(a*)*`, `a$b`, `(?m)^a`, `(`, `😀`} {
		if _, err := Compile(pattern); err == nil {
			t.Errorf("%s is accepted", pattern)
		}
	}
}

func FuzzCompile(f *testing.F) {
	f.Add(`(?i)^([a-c\d]+)|x{1,2}?$`, `$1\$`, "aB1😀\r\n")
	f.Fuzz(func(t *testing.T, pattern, replacement, text string) {
		p, err := Compile(pattern)
		if err != nil || !utf8.ValidString(text) {
			return
		}
		_, found := p.Find(text)
		if !strings.HasPrefix(describe(p, replacement, text), fmt.Sprint(found)) {
			t.Error("Find and Matches disagree")
		}
	})
}
