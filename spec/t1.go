package spec

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// readT1 reads the autotuning community's input format. It passes over the keys
// that configure another tuner, such as its search and its budget.
func readT1(top *object) *Spec {
	s := &Spec{origin: origin{t1: true}}
	space := top.need("ConfigurationSpace").object()
	for _, n := range space.need("TuningParameters").as("parameters").items() {
		o := n.object()
		p := Parameter{Name: o.need("Name").text(), Values: o.need("Values").values(), Default: o.get("Default").literal()}
		n.as(parameterPart(p.Name))
		s.Parameters = append(s.Parameters, p)
	}
	for i, n := range space.get("Conditions").as("constraints").items() {
		s.Constraints = append(s.Constraints, n.object().need("Expression").as(constraintPart(i)).expr())
	}
	refuseOtherObjectives(top)
	kernel := top.get("KernelSpecification").object()
	for i, n := range kernel.get("ProblemSize").as("sizes").items() {
		s.Sizes = append(s.Sizes, Size{fmt.Sprint("ProblemSize", i), n.whole()})
	}
	if top.err == nil {
		s.readT1Kernel(kernel)
		s.origin.kernelErr, top.err = top.err, nil
	}
	return s
}

// refuseOtherObjectives looks where tuners have added an objective to the format.
func refuseOtherObjectives(top *object) {
	for _, section := range []*object{top, top.get("General").object(), top.get("Search").object()} {
		for _, key := range []string{"Objective", "Objectives"} {
			objective := section.get(key)
			for _, name := range objective.texts() {
				if !strings.EqualFold(name, "time") {
					objective.fail("the objective %q is not supported: Blastune tunes for time", name)
				}
			}
		}
	}
}

func (s *Spec) readT1Kernel(o *object) {
	if language := o.need("Language"); language.word() != "opencl" {
		language.fail("the language %s is not supported: Blastune tunes OpenCL", language.text())
	}
	if modifiers := o.get("Modifiers"); len(modifiers.items()) > 0 {
		modifiers.fail(`"Modifiers" are not supported: write the sizes as expressions`)
	}
	if shared := o.get("SharedMemory"); shared.flag() {
		shared.fail(`"SharedMemory" is not supported in OpenCL: add an argument whose MemoryType is Local`)
	}
	s.Kernel, s.Options = o.need("KernelName").as("kernel").text(), o.get("CompilerOptions").texts()
	s.Source = o.need("KernelFile").sourceFiles(s.Options)
	s.readT1Grid(o)
	for i, n := range o.get("Arguments").as("arguments").items() {
		s.Arguments = append(s.Arguments, readT1Argument(n, i))
	}
	references := o.get("ReferenceArguments").items()
	for _, n := range references {
		s.readT1Reference(n.object())
	}
	// T1 calls most buffers ReadWrite, so with references only their targets are outputs.
	for i, a := range s.Arguments {
		if len(references) > 0 && (a.Access == Write || a.Access == Update) && a.Expect.isZero() {
			s.Arguments[i].Access = Scratch
		}
	}
}

// readT1Grid follows Kernel Tuner where a ProblemSize has divisors, and GlobalSize elsewhere.
func (s *Spec) readT1Grid(o *object) {
	global, local := o.get("GlobalSize").as("global").object(), o.need("LocalSize").as("local").object()
	sizeType := o.get("GlobalSizeType")
	countsGroups := sizeType.word() == "cuda" || sizeType.word() == "vulkan"
	if !countsGroups && sizeType.given() && sizeType.word() != "opencl" {
		sizeType.fail("the GlobalSizeType %s is not supported", sizeType.text())
	}
	if !global.given() && len(s.Sizes) == 0 {
		o.need("GlobalSize")
	}
	for d, axis := range []string{"X", "Y", "Z"} {
		group, items := cmp.Or(local.get(axis).expr(), "1"), cmp.Or(global.get(axis).expr(), "1")
		switch divisors := o.get("GridDiv" + axis).texts(); {
		case d < len(s.Sizes) && len(divisors) > 0:
			items = Expr(fmt.Sprintf("ceil(ProblemSize[%d] / ((%s))) * (%s)", d, strings.Join(divisors, ") * ("), group))
		case d < len(s.Sizes) && !global.given():
			items = Expr(fmt.Sprintf("ProblemSize[%d]", d))
		case countsGroups && group != "1":
			items = "(" + items + ") * (" + group + ")"
		}
		s.Global, s.Local = append(s.Global, items), append(s.Local, group)
	}
	for last := 2; last > 0 && s.Global[last] == "1" && s.Local[last] == "1"; last-- {
		s.Global, s.Local = s.Global[:last], s.Local[:last]
	}
}

// t1Types holds the names that mean something else in OpenCL C, or nothing.
var t1Types = map[string]string{
	"int8": "char", "uint8": "uchar", "int16": "short", "uint16": "ushort", "bool": "uchar", "unsignedint": "uint",
}

func readT1Argument(n node, index int) Argument {
	o := n.object()
	typeName := o.need("Type")
	a := Argument{Name: cmp.Or(o.get("Name").text(), fmt.Sprint("arg", index)), Type: cmp.Or(t1Types[typeName.word()], typeName.text())}
	n.as(argumentPart(a.Name))
	if order := o.get("Order"); order.given() && order.whole() != index {
		order.fail(`"Order" is not supported: list the arguments in the kernel's order`)
	}
	switch memory := o.need("MemoryType"); memory.word() {
	case "scalar":
		a.Access, a.Value = Scalar, o.need("FillValue").expr()
		if kind := o.get("FillType"); kind.given() && kind.word() != "constant" {
			kind.fail("the FillType %s is not supported for a scalar", kind.text())
		}
	case "local":
		a.Access, a.Count = Local, o.need("Size").expr()
	case "vector":
		access := cmp.Or(o.get("AccessType").word(), "readwrite")
		a.Access, a.Count, a.Fill = cmp.Or(accessSynonyms[access], Access(access)), o.need("Size").expr(), readT1Data(o)
	default:
		memory.fail("the MemoryType %s is not supported: use Scalar, Vector or Local", memory.text())
	}
	return a
}

func readT1Data(o *object) Data {
	value := o.get("FillValue")
	switch kind := o.get("FillType"); kind.word() {
	case "":
		return Data{Each: value.expr()}
	case "constant":
		return Data{Each: cmp.Or(value.expr(), "0")}
	case "random":
		return Data{Random: &Random{High: cmp.Or(value.number(), 1), Seed: uint64(o.get("RandomSeed").whole())}}
	case "generator":
		return Data{Each: o.need("DataSource").expr()}
	case "binaryraw":
		return o.need("DataSource").dataFile()
	default:
		kind.fail("the FillType %s is not supported: use Constant, Random, Generator or BinaryRaw", kind.text())
		return Data{}
	}
}

func (s *Spec) readT1Reference(o *object) {
	target := o.need("TargetName")
	i := slices.IndexFunc(s.Arguments, func(a Argument) bool { return a.Name == target.text() })
	if i < 0 || !s.Arguments[i].Expect.isZero() {
		target.fail("%q is no argument, or has a reference already", target.text())
		return
	}
	a := &s.Arguments[i]
	o.need("FillType")
	a.Expect = readT1Data(o)
	threshold, method := o.get("ValidationThreshold"), o.get("ValidationMethod")
	if !threshold.given() {
		return
	}
	a.Tolerance.Stated = true
	switch limit := threshold.number(); method.word() {
	case "", "sidebysidecomparison":
		a.Tolerance.Absolute = limit
	case "sidebysiderelativecomparison":
		a.Tolerance.own = limit
	case "absolutedifference":
		a.Tolerance.total = limit
	default:
		method.fail("the ValidationMethod %s is not supported", method.text())
	}
}
