package pyexpr

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// A token is an operator, a keyword, or an operand with its brackets and attributes.
type token struct {
	text    string
	operand bool
}

var (
	operandPattern  = regexp.MustCompile(`^(?:(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?\w*|\.?[A-Za-z_]\w*|"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*')`)
	operatorPattern = regexp.MustCompile(`^(?:\*\*|//|<<|>>|[<>=!]=|&&|\|\||[-+*/%&|^~<>=,:()\[\]{}])`)

	keywords    = []string{"and", "or", "not", "if", "else", "for", "in", "lambda", "is"}
	comparisons = []string{"<", "<=", ">", ">=", "==", "!="}
	synonyms    = map[string]string{"&&": "and", "||": "or"}
	closers     = map[string]string{"(": ")", "[": "]", "{": "}"}
)

// rewrite restates what Python has and Starlark's grammar lacks: powers, chained
// comparisons, generators and sets.
func rewrite(text string, names []string) (string, error) {
	s := scanner{rest: text, names: names}
	rewritten, err := s.group("", 0)
	if err == nil && rewritten == "" {
		err = errors.New("it is empty")
	}
	return "(" + rewritten + ")", err
}

type scanner struct {
	rest  string
	names []string
}

// next gives the zero token at the end.
func (s *scanner) next() (token, error) {
	if s.rest = strings.TrimSpace(s.rest); s.rest == "" {
		return token{}, nil
	}
	t := token{operandPattern.FindString(s.rest), true}
	if t.text == "" {
		t = token{text: operatorPattern.FindString(s.rest)}
	}
	if t.text == "" {
		return t, fmt.Errorf("the character %q is not supported here: write Python, such as \"not a\" or \"a if c else b\"", []rune(s.rest)[0])
	}
	s.rest = s.rest[len(t.text):]
	switch lower := strings.ToLower(t.text); {
	case lower == "is":
		return t, errors.New(`the operator "is" is not supported: use ==`)
	case slices.Contains(keywords, lower) && !slices.Contains(s.names, t.text):
		return token{text: lower}, nil
	case synonyms[t.text] != "":
		return token{text: synonyms[t.text]}, nil
	}
	return t, nil
}

// group rewrites the text up to a closing bracket.
func (s *scanner) group(closer string, nesting int) (string, error) {
	if nesting > maxNesting {
		return "", errDeep
	}
	var tokens []token
	for {
		t, err := s.next()
		if err == nil && closers[t.text] != "" {
			t, err = s.bracketed(t.text, nesting+1)
		}
		switch last := len(tokens) - 1; {
		case err != nil:
			return "", err
		case t.text == closer:
			return finish(tokens, closer)
		case slices.Contains([]string{"", ")", "]", "}"}, t.text):
			return "", errors.New("its brackets do not match")
		case last >= 0 && tokens[last].operand && strings.ContainsAny(t.text[:1], "([."):
			tokens[last].text += " " + t.text
		default:
			tokens = append(tokens, t)
		}
	}
}

func (s *scanner) bracketed(opener string, nesting int) (token, error) {
	inside, err := s.group(closers[opener], nesting)
	if opener == "{" {
		opener = "["
	}
	return token{opener + inside + closers[opener], true}, err
}

func finish(tokens []token, closer string) (string, error) {
	if closer == "}" && slices.Contains(tokens, token{text: ":"}) {
		return "", errors.New("a dictionary is not supported")
	}
	tokens, err := powers(tokens)
	if err != nil {
		return "", err
	}
	text := chains(tokens)
	if len(text) > 4*maxLength {
		return "", errLong
	}
	if closer == ")" && slices.Contains(tokens, token{text: "for"}) {
		return "[" + text + "]", nil
	}
	return text, nil
}

// powers turns a ** -b into pow(a, -b), from the right.
func powers(tokens []token) ([]token, error) {
	var reversed []token
	for i, count := len(tokens)-1, 0; i >= 0; i-- {
		if tokens[i].text != "**" {
			reversed = append(reversed, tokens[i])
			continue
		}
		start := len(reversed) - 1
		for start >= 0 && slices.Contains([]string{"+", "-", "~"}, reversed[start].text) {
			start--
		}
		if start < 0 || !reversed[start].operand || i == 0 || !tokens[i-1].operand {
			return nil, errors.New("** needs a value on each side")
		}
		exponent := reversed[start:]
		if count++; count > maxDepth {
			return nil, errDeep
		}
		slices.Reverse(exponent)
		i--
		reversed = append(reversed[:start], token{"pow(" + tokens[i].text + "," + join(exponent) + ")", true})
	}
	slices.Reverse(reversed)
	return reversed, nil
}

// chains turns a < b <= c into (a < b and b <= c).
func chains(tokens []token) string {
	var out []token
	for len(tokens) > 0 {
		end := slices.IndexFunc(tokens, func(t token) bool {
			return !t.operand && (t.text == "," || t.text == ":" || slices.Contains(keywords, t.text))
		})
		if end < 0 {
			return join(append(out, chain(tokens)...))
		}
		out, tokens = append(append(out, chain(tokens[:end])...), tokens[end]), tokens[end+1:]
	}
	return join(out)
}

func chain(tokens []token) []token {
	cuts := []int{-1}
	for i, t := range tokens {
		if slices.Contains(comparisons, t.text) {
			cuts = append(cuts, i)
		}
	}
	if cuts = append(cuts, len(tokens)); len(cuts) < 4 {
		return tokens
	}
	var pairs []string
	for i := range len(cuts) - 2 {
		pairs = append(pairs, join(tokens[cuts[i]+1:cuts[i+2]]))
	}
	return []token{{"(" + strings.Join(pairs, " and ") + ")", true}}
}

func join(tokens []token) string {
	texts := make([]string, len(tokens))
	for i, t := range tokens {
		texts[i] = t.text
	}
	return strings.Join(texts, " ")
}
