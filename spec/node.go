package spec

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"regexp"
	"sort"
	"strconv"
	"strings"

	"github.com/tailscale/hujson"
)

// maxBrackets bounds the nesting of a document too.
const maxBrackets = 10_000

// document is a specification's file while it is read. It keeps the first error,
// so that readers can go on without checking.
type document struct {
	fsys fs.FS
	name string
	// breaks holds the offsets of the line ends.
	breaks []int
	lines  map[string]int
	err    error
}

var opening = regexp.MustCompile(`(?m)^\s*(\{|/[/*])`)

func parseDocument(fsys fs.FS, name string, text []byte) (node, error) {
	d := &document{fsys: fsys, name: name, lines: map[string]int{}}
	start := opening.FindIndex(text)
	if start == nil || bytes.ContainsAny(text[:start[0]], "[{") {
		return node{}, fmt.Errorf("%s: it is no specification, which is a JSON object", name)
	}
	for i, c := range text {
		if c == '\n' {
			d.breaks = append(d.breaks, i)
		} else if i < start[0] {
			text[i] = ' ' // a title
		}
	}
	if n := bytes.Count(text, []byte("[")) + bytes.Count(text, []byte("{")); n > maxBrackets {
		return node{}, fmt.Errorf("%s: it has %d brackets, and the limit is %d", name, n, maxBrackets)
	}
	root, err := hujson.Parse(append(text, '\n'))
	if errors.Is(err, io.ErrUnexpectedEOF) {
		return node{}, fmt.Errorf("%s:%d: the file is truncated, or a bracket or quote is not closed", name, len(d.breaks)+1)
	} else if err != nil {
		return node{}, fmt.Errorf("%s: the JSON is malformed: %s", name, strings.TrimPrefix(err.Error(), "hujson: "))
	}
	return node{d, root.Value, root.StartOffset}, nil
}

// node is a value of a document. If it is missing, it has the place of its object.
type node struct {
	*document
	value  hujson.ValueTrimmed
	offset int
}

func (n node) line() int { return sort.SearchInts(n.breaks, n.offset) + 1 }

func (n node) fail(format string, args ...any) {
	if n.err == nil {
		n.err = plainError{fmt.Errorf("%s:%d: %w", n.name, n.line(), fmt.Errorf(format, args...))}
	}
}

// as records that the node holds a part of the Spec.
func (n node) as(part string) node {
	if n.given() {
		n.lines[part] = n.line()
	}
	return n
}

func (n node) given() bool { return n.value != nil && n.value.Kind() != 'n' }

func (n node) is(kind hujson.Kind) bool { return n.value != nil && n.value.Kind() == kind }

// items lists an array's elements. Any other value is a list of one.
func (n node) items() (items []node) {
	array, ok := n.value.(*hujson.Array)
	if !ok && n.given() {
		return []node{n}
	}
	for i := 0; ok && i < len(array.Elements); i++ {
		items = append(items, node{n.document, array.Elements[i].Value, array.Elements[i].StartOffset})
	}
	return items
}

// text gives a string's content, or a number or truth value as it is written.
func (n node) text() string {
	literal, ok := n.value.(hujson.Literal)
	switch {
	case !n.given():
		return ""
	case !ok:
		n.fail("a text or a number belongs here, not a list or an object")
		return ""
	}
	return strings.TrimSpace(literal.String())
}

// word gives a text that stands for one of a few choices.
func (n node) word() string { return plainKey(n.text()) }

func (n node) texts() (texts []string) {
	for _, item := range n.items() {
		texts = append(texts, item.text())
	}
	return texts
}

// expr takes a string as an expression, and an array as a list of them.
func (n node) expr() Expr {
	if n.is('[') {
		return Expr("[" + strings.Join(n.texts(), ", ") + "]")
	}
	return Expr(n.text())
}

func (n node) exprs() (list []Expr) {
	for _, text := range n.texts() {
		list = append(list, Expr(text))
	}
	return list
}

// literal takes a string as a text, unless it spells a number.
func (n node) literal() Expr {
	var items []string
	for _, item := range n.items() {
		text := item.text()
		if item.is('"') && !plainNumber.MatchString(text) {
			text = strconv.Quote(text)
		}
		items = append(items, text)
	}
	if len(items) == 0 && !n.given() {
		return ""
	}
	return Expr("[" + strings.Join(items, ", ") + "]")
}

var plainNumber = regexp.MustCompile(`^-?(0|[1-9]\d*)(\.\d+)?$`)

// values reads a parameter's values: an array, an expression, or a list with semicolons.
func (n node) values() Expr {
	if !n.is('"') {
		return n.literal()
	}
	text := n.text()
	if !strings.Contains(text, ";") || strings.ContainsAny(text, `'"`) {
		return Expr(text)
	}
	if strings.Contains(text, ",") {
		n.fail("%q is ambiguous: separate values by commas or by semicolons, and write fractions with a point", text)
	}
	return Expr(strings.ReplaceAll(text, ";", ","))
}

// number takes a constant expression too. It is 0 if the node is missing.
func (n node) number() float64 {
	if !n.given() {
		return 0
	}
	v, err := constant(n.expr())
	if err != nil {
		n.fail("%w", err)
		return 0
	}
	x, err := v.Number()
	if err != nil {
		n.fail("%q: %w; write one number, with a point and no separators", n.expr(), err)
	}
	return x
}

func (n node) whole() int {
	x := n.number()
	if x != float64(int(x)) || x < 0 {
		n.fail("%s is no whole number from 0 up", n.text())
	}
	return int(x)
}

func (n node) flag() bool { return n.number() != 0 }
