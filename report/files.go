package report

import (
	"bytes"
	"fmt"
	"math"
	"path/filepath"

	"github.com/blastune/blastune/internal/fsutil/atomicfile"
)

// SaveHTML writes the page as index.html in a folder, and returns its path.
func (r *Report) SaveHTML(dir string) (string, error) {
	var page bytes.Buffer
	if err := r.WriteHTML(&page); err != nil {
		return "", err
	}
	path := filepath.Join(dir, "index.html")
	return path, atomicfile.Write(path, page.Bytes())
}

// SavePlots writes each plot into a folder, in each format: "svg", "png" or "pdf".
// It returns the paths. Their names hold only lower-case letters, digits and hyphens.
func (r *Report) SavePlots(dir string, formats ...string) (paths []string, err error) {
	var figures []figure
	for _, s := range r.document(math.MaxInt).Sections {
		walk(s.Blocks, func(b block) { figures = append(figures, b.Figures...) })
	}
	taken := map[string]bool{}
	for _, f := range figures {
		name := f.name
		for n := 2; taken[name]; n++ {
			name = fmt.Sprint(f.name, "-", n)
		}
		taken[name] = true
		for _, format := range formats {
			var file bytes.Buffer
			if err := f.chart.Write(&file, format); err != nil {
				return paths, err
			}
			path := filepath.Join(dir, name+"."+format)
			if err := atomicfile.Write(path, file.Bytes()); err != nil {
				return paths, err
			}
			paths = append(paths, path)
		}
	}
	return paths, nil
}
