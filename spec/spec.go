package spec

import "github.com/blastune/blastune/kernels"

// Expr is a Python expression over the sizes and the parameters, such as
// "ceil(W / TILE)". ProblemSize stands for the list of all sizes.
type Expr string

// Spec says what can vary in a kernel, how it is launched and what is right.
type Spec struct {
	// Kernel names the kernel function in Source.
	Kernel string
	// Source is OpenCL C. Each parameter is defined before it as a macro.
	Source string
	// Options are passed to the compiler.
	Options []string
	// Sizes, at most three, make up the shape that is tuned.
	Sizes       []Size
	Parameters  []Parameter
	Constraints []Expr
	// Defines are macros besides the parameters.
	Defines map[string]Expr
	// Global counts work-items in one to three dimensions, and is rounded up to a
	// multiple of Local. Without Local, the driver chooses the work-group.
	Global, Local []Expr
	Arguments     []Argument
	// Reference gives the right outputs, except those that have an Expect.
	Reference Reference
	// Checks lists other shapes at which every variant must be right, where it
	// meets the constraints. Without any, a winner serves only its own shape.
	Checks []kernels.Shape
	// Unverified allows a kernel that has no reference, and labels its results.
	Unverified bool

	origin origin
}

// Size is a dimension of the problem.
type Size struct {
	Name  string
	Value int
}

// Parameter is a macro whose value is searched for.
type Parameter struct {
	Name string
	// Values gives a list of numbers or texts: "[1, 2, 4]", "range(8, 65, 8)" or
	// "['float', 'float4']".
	Values Expr
	// Default is the value to use until the kernel is tuned, or empty for the first.
	Default Expr
}

// Access says what a kernel does with an argument.
type Access string

// The kinds of access.
const (
	// Scalar is passed by value.
	Scalar Access = "scalar"
	// Read is a buffer that must not change.
	Read Access = "read"
	// Write is a buffer whose first content does not matter to the kernel.
	Write Access = "write"
	// Update is a buffer that is read and written.
	Update Access = "update"
	// Scratch is a buffer whose last content is not checked.
	Scratch Access = "scratch"
	// Local is local memory.
	Local Access = "local"
)

// Argument is one of the kernel's arguments.
type Argument struct {
	Name string
	// Type is a scalar or vector type of OpenCL C, such as float, uchar or double2.
	Type string
	// Access may be left out for a Scalar, and for a buffer that is only Read.
	Access Access
	// Value is a scalar's value: for a vector type, one number or a list.
	Value Expr
	// Count is the number of elements in a buffer or in local memory. All variants
	// share a buffer, so there a parameter stands for the list of its values, as in
	// "W + max(HALO)".
	Count Expr
	// Fill is a buffer's first content. If it is zero, a buffer that is read holds
	// random numbers, and any other holds values that show a missing write.
	Fill Data
	// Expect, if set, is what the buffer must hold after the launch.
	Expect    Data
	Tolerance Tolerance
	// Compare says how an output is compared with what it must hold.
	Compare Comparison
}

// Comparison says what must agree between an output and its reference.
type Comparison string

// The comparisons. The zero Comparison is Elements.
const (
	// Elements compares each element.
	Elements Comparison = "elements"
	// Sum compares only the total of all elements, so a reduction may leave any number
	// of partial sums. Without a Fill, a [Write] buffer starts as zeros.
	Sum Comparison = "sum"
)

// Data is the content of a buffer. At most one of Each, Random and Bytes is set.
type Data struct {
	// Each gives scalar number i. In an Expect it may use the other arguments as
	// they are before the launch: "alpha * x[i] + y[i]".
	Each   Expr
	Random *Random
	// Bytes is the content as it lies in memory.
	Bytes []byte

	// file stands in for Bytes. It is read only if the kernel is tuned.
	file *dataFile
}

// Random numbers are uniform from Low to below High.
type Random struct {
	Low, High float64
	Seed      uint64
}

// Tolerance says how far an output may be from the reference. If it is zero,
// integers must be equal, and Relative is 1e-2 for half, 1e-4 for float and 1e-10
// for double.
type Tolerance struct {
	// An element may be off by Absolute, plus Relative times the sum of its own size
	// and the median size of the buffer's elements.
	Absolute, Relative float64

	// Stated makes a Tolerance of zero ask for equality.
	Stated bool

	// T1 bounds an error by the element's own size alone, or bounds the sum of errors.
	own, total float64
}

// Reference computes the right outputs: set Host or Kernel.
type Reference struct {
	// Host gets the buffers as they are before a launch, and changes them as the
	// kernel should. It runs in the calling process, once for each set of data.
	Host func(shape kernels.Shape, buffers Buffers) error
	// Kernel names a plain kernel with the same arguments. It is built with the
	// parameters' defaults, or with other values if those do not compile.
	Kernel string
	// Source holds Kernel, unless the Spec's does.
	Source string
	// Global and Local launch Kernel. Without Global, it is launched like the default variant.
	Global, Local []Expr
}
