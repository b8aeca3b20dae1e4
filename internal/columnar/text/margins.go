package text

// WithoutMargins leaves out so many lines at the start and at the end.
func WithoutMargins(lines Lines, header, footer int) Lines {
	return &margins{Lines: lines, header: header, footer: footer}
}

type margins struct {
	Lines
	header, footer int

	ahead [][]byte // a ring of the lines that may be the footer, and the one that was returned last
	count int      // of the lines after the header
}

func (m *margins) Next() (line []byte, ok bool) {
	for {
		line, ok = m.Lines.Next()
		switch {
		case !ok || m.header == 0 && m.footer == 0:
			return line, ok
		case m.header > 0:
			m.header--
			continue
		case len(m.ahead) <= m.footer:
			m.ahead = append(m.ahead, nil)
		}
		at := m.count % (m.footer + 1)
		m.ahead[at] = append(m.ahead[at][:0], line...)
		m.count++
		if m.count > m.footer {
			return m.ahead[m.count%(m.footer+1)], true
		}
	}
}
