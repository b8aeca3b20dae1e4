package jtime

import (
	"fmt"
	"math/rand/v2"
	"os/exec"
	"strings"
	"testing"
)

var (
	zones   = []string{"UTC", "+05:30", "GMT-8", "America/Los_Angeles", "Europe/London", "Australia/Lord_Howe", "America/Sao_Paulo"}
	between = []string{"", "", "-", " ", ":", "/", "'T'", "''", "年", "'o''clock'", "."}
	printed = strings.Fields("y yy yyy yyyy u uuuu Y YY YYYY M MM MMM MMMM L d dd D DD DDD E EEEE Q QQ w ww H HH h hh k K m mm s ss S SSS SSSSSSSSS a X XX XXX x xxx Z")
	parsed  = [][]string{
		{"yyyy", "yyyy", "uuuu", "yy"}, {"MM", "MM", "M", "MMM", "MMMM"}, {"dd", "dd", "d"},
		{"HH", "HH", "H", "hh", "h", ""}, {"mm", "mm", "m", ""}, {"ss", "s", ""}, {"", "", "SSS", "S"}, {"", "", "a"},
	}
)

func pick(random *rand.Rand, from []string) string { return from[random.IntN(len(from))] }

func randomInstant(random *rand.Rand) int64 {
	const spring2018, autumn2018 = 1520730000, 1540688400
	switch random.IntN(4) {
	case 0:
		return random.Int64N(1<<40) - 1<<39
	case 1:
		return []int64{spring2018, autumn2018}[random.IntN(2)] + random.Int64N(24*9)*3600
	}
	return random.Int64N(1 << 31)
}

func parseCase(random *rand.Rand) (pattern string) {
	fields := make([]string, len(parsed))
	for i, choices := range parsed {
		fields[i] = pick(random, choices)
	}
	random.Shuffle(3, func(i, j int) { fields[i], fields[j] = fields[j], fields[i] })
	for _, f := range fields {
		pattern += f + pick(random, between)
	}
	return pattern
}

func damage(random *rand.Rand, text string) string {
	letters := []rune(text)
	at := random.IntN(len(letters))
	return string(letters[:at]) + pick(random, []string{"", "0", "1", "2", "3", "4", "6", "24", "+", "-", "t"}) + string(letters[at+random.IntN(2):])
}

func TestSameAsJava(t *testing.T) {
	if testing.Short() {
		t.Skip("needs Java")
	}
	random := rand.New(rand.NewPCG(5, 6))
	var questions, answers []string
	for len(questions) < 60_000 {
		id := pick(random, zones)
		zone, _ := LoadZone(id)
		instant := randomInstant(random)
		offset := zone.Offset(instant)
		pattern := pick(random, printed) + pick(random, between) + pick(random, printed)
		if p, ok := Compile(pattern); ok {
			questions = append(questions, fmt.Sprintf("print\t%s\t%s\t%d", id, pattern, instant))
			answers = append(answers, string(p.Append(nil, instant+offset, 123456789, offset)))
		}
		pattern = parseCase(random)
		if p, ok := CompileParser(pattern); ok {
			text := string(p.fields.Append(nil, instant, 0, 0))
			for _, text := range []string{text, damage(random, text), damage(random, text)} {
				answer := "invalid"
				if local, ok := p.Parse(text); ok {
					answer = fmt.Sprint(zone.Instant(local))
				}
				questions, answers = append(questions, fmt.Sprintf("parse\t%s\t%s\t%s", id, pattern, text)), append(answers, answer)
			}
		}
	}
	java := exec.CommandContext(t.Context(), "java", "testdata/Oracle.java")
	java.Stdin = strings.NewReader(strings.Join(questions, "\n"))
	output, err := java.Output()
	if err != nil {
		t.Fatal(err)
	}
	faults := 0
	for i, want := range strings.Split(string(output), "\n")[:len(questions)] {
		if answers[i] != want && faults < 20 {
			faults++
			t.Errorf("%q gives %q, not %q", questions[i], answers[i], want)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add("yyyyMMdd'T'h:mm a", "20200230t1:05 pm")
	f.Fuzz(func(t *testing.T, pattern, text string) {
		if p, ok := CompileParser(pattern); ok {
			local, _ := p.Parse(text)
			if len(p.fields.Append(nil, local, 0, 0)) == 0 && pattern != "" {
				t.Error("the pattern prints nothing")
			}
		}
	})
}
