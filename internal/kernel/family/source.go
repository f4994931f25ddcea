package family

import (
	"embed"
	"fmt"
	"io/fs"
	"strings"
	"sync"
	"text/template"

	"github.com/blastune/blastune/internal/kernel/plan"
)

// common holds the templates that every family may include, such as arith.cl.
//
//go:embed *.cl
var common embed.FS

// Templates are one package's OpenCL source templates, parsed when they are first used.
type Templates struct {
	parsed func() (*template.Template, error)
}

// NewTemplates takes the *.cl files of each file system, and adds the common ones.
func NewTemplates(files ...fs.FS) *Templates {
	return &Templates{sync.OnceValues(func() (*template.Template, error) {
		t, err := template.New("").Funcs(template.FuncMap{
			"mul":  func(a, b int) int { return a * b },
			"list": func(items ...any) []any { return items },
		}).ParseFS(common, "*.cl")
		for i := 0; i < len(files) && err == nil; i++ {
			t, err = t.ParseFS(files[i], "*.cl")
		}
		return t, err
	})}
}

// source is a template with its data.
type source[D comparable] struct {
	templates *Templates
	file      string
	data      D
}

// Source is the program that a template file generates from data. Equal data give
// equal sources, by which the engine finds a program that it has compiled already.
func Source[D comparable](templates *Templates, file string, data D) plan.Source {
	return source[D]{templates, file, data}
}

func (s source[D]) Text() (string, error) {
	t, err := s.templates.parsed()
	var text strings.Builder
	if err == nil {
		err = t.ExecuteTemplate(&text, s.file, s.data)
	}
	if err != nil {
		return "", fmt.Errorf("generating %s: %w", s.file, err)
	}
	return text.String(), nil
}

// Literal is a program whose text is already known.
type Literal string

// Text returns the program.
func (l Literal) Text() (string, error) { return string(l), nil }
