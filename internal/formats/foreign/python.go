package foreign

import "io"

// pythonNumbers turns the NaN and Infinity that Python writes into JSON numbers of
// the same length, neither of which is a valid time.
type pythonNumbers struct {
	io.Reader
	quoted, escaped bool
	// word and number hold the rest of what is being replaced, and of its replacement.
	word, number string
}

func (r *pythonNumbers) Read(p []byte) (int, error) {
	n, err := r.Reader.Read(p)
	for i, c := range p[:n] {
		switch {
		case r.escaped:
			r.escaped = false
		case c == '"':
			r.quoted = !r.quoted
		case r.quoted:
			r.escaped = c == '\\'
		case r.word == "" && c == 'N':
			r.word, r.number = "NaN", "0  "
		case r.word == "" && c == 'I':
			r.word, r.number = "Infinity", "1e99    "
		}
		if r.word != "" {
			if p[i] = r.number[0]; c != r.word[0] {
				p[i] = '?' // any other word stays a syntax error
			}
			r.word, r.number = r.word[1:], r.number[1:]
		}
	}
	return n, err
}
