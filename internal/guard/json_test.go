package guard

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
)

// A jsonStruct is a struct type with the names that its tags give its fields in JSON.
type jsonStruct struct {
	place    string
	fields   []string
	embedded []string
}

// jsonStructs finds the structs in the Go files under root, by their types' names.
func jsonStructs(t *testing.T, root string) map[string][]jsonStruct {
	t.Helper()
	found := map[string][]jsonStruct{}
	err := filepath.WalkDir(root, func(path string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(path, ".go") || strings.HasSuffix(path, "_test.go") {
			return err
		}
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.SkipObjectResolution)
		if err != nil {
			return err
		}
		names := map[ast.Expr]string{}
		for node := range ast.Preorder(file) {
			switch node := node.(type) {
			case *ast.TypeSpec:
				names[node.Type] = node.Name.Name
			case *ast.StructType:
				found[names[node]] = append(found[names[node]], jsonStructOf(file.Name.Name+"."+names[node], node))
			}
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return found
}

func jsonStructOf(place string, node *ast.StructType) jsonStruct {
	s := jsonStruct{place: place}
	for _, field := range node.Fields.List {
		var name string
		if field.Tag != nil {
			name, _, _ = strings.Cut(reflect.StructTag(strings.Trim(field.Tag.Value, "`")).Get("json"), ",")
		}
		if name != "" && name != "-" {
			s.fields = append(s.fields, name)
		} else if name == "" && len(field.Names) == 0 {
			for part := range ast.Preorder(field.Type) {
				if id, ok := part.(*ast.Ident); ok {
					s.embedded = append(s.embedded, id.Name)
				}
			}
		}
	}
	return s
}

// has reports whether some struct has all the fields, itself or through one that it embeds.
func has(structs map[string][]jsonStruct, fields []string) bool {
	for _, named := range structs {
		for _, s := range named {
			all := slices.Clone(s.fields)
			for _, name := range s.embedded {
				for _, inner := range structs[name] {
					all = append(all, inner.fields...)
				}
			}
			if !slices.ContainsFunc(fields, func(f string) bool { return !slices.Contains(all, f) }) {
				return true
			}
		}
	}
	return false
}

// Types may move and change their names, so an object counts as kept while one struct has all its fields.
func TestReleasedJSONFieldsRemain(t *testing.T) {
	structs := jsonStructs(t, "../..")
	for _, line := range Baseline(t, "../../api/json.txt") {
		if object, fields, _ := strings.Cut(line, ": "); !has(structs, strings.Fields(fields)) {
			t.Errorf("no struct has all the JSON fields that %s had in a release: %s", object, fields)
		}
	}
	if has(structs, []string{"op", "precision", "a_field_that_never_was"}) {
		t.Error("the check misses a lost field")
	}
}
