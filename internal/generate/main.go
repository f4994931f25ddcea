// Generate writes the wrappers of the routines from their table in package kernels: the C
// library's functions, the drop-in for CLBlast and the methods of gonumblas. Run it with
//
//	go generate ./kernels
//
// Its argument is the root of the repository. Its test fails if a file is out of date.
package main

import (
	"bytes"
	"embed"
	"errors"
	"fmt"
	"go/format"
	"log"
	"os"
	"path/filepath"
	"strings"
	"text/template"
)

//go:embed templates
var templates embed.FS

// output is a generated file.
type output struct {
	path, template string
	// data gives what the template is executed with.
	data func([]*routine) any
	// partial is set for a file that is written by hand outside the marks.
	partial bool
}

var outputs = []output{
	{path: "capi/blastune.h", template: "header.tmpl", data: cFunctions, partial: true},
	{path: "capi/routines.c", template: "c.tmpl", data: cFunctions},
	{path: "capi/routines.go", template: "bodies.tmpl", data: goBodies},
	{path: "capi/clblast/routines.cpp", template: "clblast.tmpl", data: clblastTemplates},
	{path: "blas/gonumblas/methods.go", template: "gonum.tmpl", data: gonumMethods},
}

// The generated part of a partial file lies between these lines.
const (
	openingMark = " * package kernels. DO NOT EDIT them. */\n"
	closingMark = "/* End of the generated lines. */\n"
)

func main() {
	log.SetFlags(0)
	if len(os.Args) != 2 {
		log.Fatal("usage: generate ROOT")
	}
	files, err := generate(os.Args[1])
	for path, text := range files {
		err = errors.Join(err, os.WriteFile(path, text, 0o644))
	}
	if err != nil {
		log.Fatal(err)
	}
}

// generate gives the contents of every output under root, by path.
func generate(root string) (map[string][]byte, error) {
	routines, err := readTable()
	if err != nil {
		return nil, err
	}
	files := map[string][]byte{}
	for _, o := range outputs {
		path := filepath.Join(root, o.path)
		if files[path], err = o.render(path, routines); err != nil {
			return nil, fmt.Errorf("%s: %w", path, err)
		}
	}
	return files, nil
}

func (o output) render(path string, routines []*routine) ([]byte, error) {
	functions := template.FuncMap{"join": strings.Join, "wrap": wrap, "comment": comment}
	t, err := template.New(o.template).Funcs(functions).ParseFS(templates, "templates/"+o.template)
	if err != nil {
		return nil, err
	}
	var text bytes.Buffer
	if err := t.Execute(&text, o.data(routines)); err != nil {
		return nil, err
	}
	switch {
	case o.partial:
		return splice(path, text.String())
	case filepath.Ext(path) == ".go":
		return format.Source(text.Bytes())
	}
	return text.Bytes(), nil
}

// splice gives a file's contents with new text between its marks.
func splice(path, generated string) ([]byte, error) {
	present, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	before, rest, opened := strings.Cut(string(present), openingMark)
	_, after, closed := strings.Cut(rest, closingMark)
	if !opened || !closed {
		return nil, fmt.Errorf("it must hold the line %q and after it %q", openingMark, closingMark)
	}
	return []byte(before + openingMark + generated + closingMark + after), nil
}
