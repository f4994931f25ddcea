package families

import (
	"embed"
	"fmt"
	"strings"
	"sync"
	"text/template"

	"github.com/blastune/blastune/internal/plan"
)

//go:embed *.cl
var templateFiles embed.FS

var templates = sync.OnceValues(func() (*template.Template, error) {
	return template.New("").Funcs(template.FuncMap{
		"mul": func(a, b int) int { return a * b },
	}).ParseFS(templateFiles, "*.cl")
})

// source is a template with its data.
type source[D comparable] struct {
	file string
	data D
}

func sourceOf[D comparable](file string, data D) plan.Source { return source[D]{file, data} }

func (s source[D]) Text() (string, error) {
	t, err := templates()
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
