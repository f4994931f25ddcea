package spec

import (
	"cmp"
	"slices"
	"strings"

	"github.com/blastune/blastune/kernels"
)

// formatVersion is the version of Blastune's own format.
const formatVersion = 1

func readNative(top *object) *Spec {
	if version := top.get("version"); version.whole() > formatVersion {
		version.fail("the format has version %s and this program reads up to %d: use a newer Blastune", version.text(), formatVersion)
	}
	s := &Spec{Kernel: top.need("kernel").as("kernel").text(), Options: top.get("options").texts()}
	if s.Source = top.source(s.Options); s.Source == "" {
		top.fail(`"file" is missing`)
	}
	for _, m := range top.get("sizes").as("sizes").object().members {
		s.Sizes = append(s.Sizes, Size{m.key, m.whole()})
	}
	s.Parameters = readParameters(top.need("parameters").as("parameters"), top.get("default"))
	for i, n := range top.get("constraints").as("constraints").items() {
		s.Constraints = append(s.Constraints, n.as(constraintPart(i)).expr())
	}
	s.Defines = readDefines(top.get("defines").as("defines"))
	s.Global, s.Local = top.need("global").as("global").exprs(), top.get("local").as("local").exprs()
	for _, n := range top.need("arguments").as("arguments").items() {
		s.Arguments = append(s.Arguments, readArgument(n))
	}
	s.Reference = readReference(top.get("reference").as("reference"), s.Options)
	for _, n := range top.get("checks").as("checks").items() {
		shape, err := kernels.ParseShape(strings.Join(n.texts(), "x"))
		if err != nil {
			n.fail("%w", err)
		}
		s.Checks = append(s.Checks, shape)
	}
	s.Unverified = top.get("unverified").flag()
	top.done()
	return s
}

// source joins the files of an object, or the lines of its inline source.
func (o *object) source(options []string) string {
	files, inline := o.get("file"), o.get("source")
	if files.given() && inline.given() {
		inline.fail(`there is both a "file" and a "source": keep one`)
	}
	return cmp.Or(files.sourceFiles(options), strings.Join(inline.texts(), "\n"))
}

func (n node) sourceFiles(options []string) string {
	const maxFiles = 16
	var texts []string
	if err := atMost(maxFiles, len(n.items())); err != nil {
		n.fail("source files: %w", err)
		return ""
	}
	for _, file := range n.items() {
		text, err := readSource(n.fsys, n.name, file.text(), options)
		if err != nil {
			file.fail("cannot read the source: %w", err)
		}
		texts = append(texts, text)
	}
	return strings.Join(texts, "\n#line 1\n")
}

func readParameters(n, defaults node) (parameters []Parameter) {
	for _, m := range n.object().members {
		parameters = append(parameters, Parameter{Name: m.key, Values: m.as(parameterPart(m.key)).values()})
	}
	if len(parameters) > maxParameters {
		return parameters // which Compile refuses
	}
	for _, m := range defaults.object().members {
		i := slices.IndexFunc(parameters, func(p Parameter) bool { return p.Name == m.key })
		if i < 0 {
			i = slices.IndexFunc(parameters, func(p Parameter) bool { return strings.EqualFold(p.Name, m.key) })
		}
		if i < 0 || parameters[i].Default != "" {
			m.fail("%q is no parameter, or has a default already", m.key)
			break
		}
		parameters[i].Default = m.literal()
	}
	return parameters
}

func readDefines(n node) map[string]Expr {
	defines := map[string]Expr{}
	for _, m := range n.object().members {
		if _, twice := defines[m.key]; twice {
			m.fail("%q is defined twice: keep one", m.key)
		}
		defines[m.key] = m.expr()
	}
	return defines
}

var accessSynonyms = map[string]Access{"readonly": Read, "writeonly": Write, "readwrite": Update}

func readArgument(n node) Argument {
	o := n.object()
	defer o.done()
	a := Argument{Name: o.need("name").text(), Type: o.need("type").text(), Value: o.get("value").expr(), Count: o.get("count").expr()}
	n.as(argumentPart(a.Name))
	access := o.get("access").word()
	a.Access = cmp.Or(accessSynonyms[access], Access(access))
	a.Fill, a.Expect = readData(o.get("fill"), a.Type), readData(o.get("expect"), a.Type)
	a.Compare = Comparison(o.get("compare").word())
	if tolerance := o.get("tolerance"); tolerance.is('{') {
		parts := tolerance.object()
		a.Tolerance = Tolerance{Absolute: parts.get("absolute").number(), Relative: parts.get("relative").number(), Stated: true}
		parts.done()
	} else if tolerance.given() {
		a.Tolerance = Tolerance{Relative: tolerance.number(), Stated: true}
	}
	return a
}

func readData(n node, typeName string) (d Data) {
	if !n.is('{') {
		if n.word() != "random" {
			return Data{Each: n.expr()}
		}
		scalar, _, _ := parseType(typeName) // Compile reports a bad type
		standard := defaultRandom(scalar)
		return Data{Random: &Random{Low: standard.Low, High: standard.High}}
	}
	o := n.object()
	defer o.done()
	file, bounds, seed := o.get("file"), o.get("random").items(), o.get("seed").whole()
	switch {
	case file.given() && bounds == nil:
		return file.dataFile()
	case len(bounds) != 2 || file.given():
		n.fail(`write {"random": [LOW, HIGH]} or {"file": NAME}`)
		return d
	}
	return Data{Random: &Random{bounds[0].number(), bounds[1].number(), uint64(seed)}}
}

func (n node) dataFile() Data { return Data{file: &dataFile{n.fsys, beside(n.name, n.text())}} }

func readReference(n node, options []string) Reference {
	if !n.is('{') {
		return Reference{Kernel: n.text()}
	}
	o := n.object()
	defer o.done()
	return Reference{
		Kernel: o.need("kernel").text(), Source: o.source(options),
		Global: o.get("global").as("reference global").exprs(), Local: o.get("local").as("reference local").exprs(),
	}
}
