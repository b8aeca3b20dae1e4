package subprocess

// Word is an argument of a command.
type Word struct {
	Text   string
	Quoted bool
}

// SplitWords splits at spaces and at quotes, which group but cannot be escaped.
// There are no empty words.
func SplitWords(line string) (words []Word) {
	var quote byte
	start := 0
	for i := range len(line) + 1 {
		was := quote
		switch {
		case i == len(line), quote == 0 && line[i] == ' ':
		case quote == 0 && (line[i] == '"' || line[i] == '\''):
			quote = line[i]
		case quote != 0 && line[i] == quote:
			quote = 0
		default:
			continue
		}
		if i > start {
			words = append(words, Word{line[start:i], was != 0})
		}
		start = i + 1
	}
	return words
}
