package spec

import (
	"errors"
	"fmt"
	"io/fs"
	"regexp"
	"slices"
	"strings"
)

var (
	includeLine = regexp.MustCompile(`^\s*#\s*include\s*["<]([^">]+)[">]`)
	onceLine    = regexp.MustCompile(`^\s*#\s*pragma\s+once\b`)
	folderFlag  = regexp.MustCompile(`(?:^|\s)-I\s*(\S+)`)
)

// maxIncludes bounds the #include lines that one source may follow.
const maxIncludes = 256

// includer puts included files into a source. Then the source's hash covers them,
// and it builds from any folder.
type includer struct {
	fsys fs.FS
	// folders are searched after that of the including file.
	folders []string
	// skipped holds the files that are being read, and those marked #pragma once.
	skipped  map[string]bool
	followed int
	out      strings.Builder
}

func readSource(fsys fs.FS, specFile, name string, options []string) (string, error) {
	in := includer{fsys: fsys, skipped: map[string]bool{}}
	for _, m := range folderFlag.FindAllStringSubmatch(strings.Join(options, " "), maxIncludes) {
		in.folders = append(in.folders, beside(specFile, m[1]))
	}
	err := in.add(beside(specFile, name))
	return in.out.String(), err
}

func (in *includer) add(name string) error {
	text, err := readText(in.fsys, name, maxSourceBytes)
	if err != nil {
		return err
	}
	if in.followed++; in.followed > maxIncludes || in.out.Len()+len(text) > maxSourceBytes {
		return fmt.Errorf("%s: the source is past the limit of %d files or %d MiB", name, maxIncludes, maxSourceBytes>>20)
	}
	once, number, commented := false, 0, false
	in.skipped[name] = true
	for line := range strings.Lines(string(text)) {
		number++
		switch directive := !commented && strings.HasPrefix(strings.TrimSpace(line), "#"); {
		case directive && onceLine.MatchString(line):
			once, line = true, "\n"
		case directive && includeLine.MatchString(line):
			if line, err = in.include(name, line, number); err != nil {
				return err
			}
		}
		code, _, _ := strings.Cut(line, "//")
		if opened, closed := strings.LastIndex(code, "/*"), strings.LastIndex(line, "*/"); opened != closed {
			commented = opened > closed
		}
		in.out.WriteString(line)
	}
	in.skipped[name] = once
	return nil
}

// include adds the file that a line names, and gives the text to follow it. A file
// that is not found is left to the compiler: the line may be switched off.
func (in *includer) include(from, line string, number int) (string, error) {
	m := includeLine.FindStringSubmatch(line)
	places := []string{beside(from, m[1])}
	for _, folder := range in.folders {
		places = append(places, beside(folder+"/", m[1]))
	}
	if in.followed++; in.followed > 2*maxIncludes {
		return "", fmt.Errorf("%s: the source is past the limit of %d files", from, maxIncludes)
	}
	i := slices.IndexFunc(places, func(name string) bool {
		_, err := fs.Stat(in.fsys, name)
		return err == nil
	})
	if i < 0 {
		return line, nil
	}
	if !in.skipped[places[i]] {
		in.out.WriteString("#line 1\n")
		if err := in.add(places[i]); err != nil && !errors.Is(err, errEmpty) {
			return "", err
		}
	}
	return fmt.Sprintf("\n#line %d\n%s", number, line[len(m[0]):]), nil
}
