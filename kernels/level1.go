package kernels

// The routines of level 1. Their shape is N. Sums and norms of 16-bit elements are f32.
const (
	// Axpy is y += alpha·x.
	Axpy Op = "axpy"
	// Axpby is y = alpha·x + beta·y.
	Axpby Op = "axpby"
	// AxpyDeviceAlpha is Axpy with alpha in device memory, as its first operand. Commands
	// and stored profiles know it by its former name.
	AxpyDeviceAlpha Op = "axpyby"
	// AxpyBy is the former name of AxpyDeviceAlpha.
	//
	// Deprecated: it reads like [Axpby], which is another routine. Use [AxpyDeviceAlpha].
	AxpyBy = AxpyDeviceAlpha
	// Scal is x = alpha·x. It multiplies also if alpha is 0.
	Scal Op = "scal"
	// Rscal is Scal of complex elements by a real alpha.
	Rscal Op = "rscal"
	// Copy is y = x.
	Copy Op = "copy"
	// Swap exchanges x and y.
	Swap Op = "swap"
	// Rot is x, y = c·x + s·y, c·y − s·x, for the real scalars c and s.
	Rot Op = "rot"
	// Rotm is x, y = h11·x + h12·y, h21·x + h22·y, for four real scalars in that order.
	Rotm Op = "rotm"
	// Had is the element-wise product z = alpha·x∘y + beta·z.
	Had Op = "had"
	// Dot is the sum of x[i]·y[i]; ConjA conjugates x.
	Dot Op = "dot"
	// Dsdot is Dot of f32 elements with an f64 sum and result.
	Dsdot Op = "dsdot"
	// Sdsdot is its scalar plus Dsdot, rounded to f32.
	Sdsdot Op = "sdsdot"
	// Nrm2 is the Euclidean norm of x. Its result is real.
	Nrm2 Op = "nrm2"
	// Asum is the sum of the magnitudes of all real and imaginary parts. Its result is real.
	Asum Op = "asum"
	// Iamax is the first index of the largest |re|+|im|, as a 64-bit integer; −1 if x is empty.
	Iamax Op = "iamax"
)

var (
	complexPrecisions = []Precision{C64, C128}
	singlePrecision   = []Precision{F32}
)

var level1 = []routine{
	withAlpha(onVectors(Axpy, everyPrecision, 2, vectors(Read, Update))).bind(
		"axpy(n, alpha, x[n], y[n])",
		"Axpy(alpha, x, y)",
		"y += alpha x"),
	withAlpha(onVectors(Axpby, fourPrecisions, 3, vectors(Read, Accumulate))).bind(
		"axpby(n, alpha, x[n], beta, y[n])",
		"Axpby(alpha, x, beta, y)",
		"y = alpha x + beta y"),
	onVectors(AxpyDeviceAlpha, fourPrecisions, 2, alphaAndVectors).bind(
		"axpy_device_alpha(n, buffer(alpha), x[n], y[n])",
		"AxpyDeviceAlpha(alpha, x, y)",
		"y += alpha x, for an alpha in device memory"),
	onVectors(Scal, everyPrecision, 1, vectors(Update)).bind(
		"scal(n, alpha, x[n])",
		"Scal(alpha, x)",
		"x = alpha x"),
	onVectors(Rscal, complexPrecisions, 0.5, vectors(Update)).bind(
		"rscal(n, real(alpha), x[n])",
		"Rscal(alpha, x)",
		"x = alpha x, for a real alpha"),
	onVectors(Copy, everyPrecision, 0, vectors(Read, Write)).bind(
		"copy(n, x[n], y[n])",
		"Copy(x, y)",
		"y = x"),
	onVectors(Swap, fourPrecisions, 0, vectors(Update, Update)).bind(
		"swap(n, x[n], y[n])",
		"Swap(x, y)",
		"x, y = y, x"),
	onVectors(Rot, fourPrecisions, 6, vectors(Update, Update)).bind(
		"rot(n, x[n], y[n], double(cosine), double(sine))",
		"Rot(cosine, sine, x, y)",
		"the plane rotation x, y = cosine x + sine y, cosine y - sine x"),
	onVectors(Rotm, fourPrecisions, 6, vectors(Update, Update)).bind(
		"rotm(n, x[n], y[n], rotation(h))",
		"Rotm(h, x, y)",
		"the modified rotation x, y = h[0] x + h[1] y, h[2] x + h[3] y"),
	withAlpha(onVectors(Had, everyPrecision, 2, vectors(Read, Read, Accumulate))).bind(
		"had(n, alpha, x[n], y[n], beta, z[n])",
		"Had(alpha, x, y, beta, z)",
		"z = alpha x y + beta z, element by element"),
	routine{op: Dot, level: 1, rank: 1, precisions: everyPrecision, forms: ConjA, flops: twoPerPoint, operands: reduced(Precision.Scalar, Read, Read)}.bind(
		"dot(n, buffer(result), x[n], y[n])",
		"DotTo(x, y, result)",
		"the sum of x[i] y[i]").bind(
		"dotc(n, buffer(result), x[n], y[n])",
		"DotTo(x.Conj(), y, result)",
		"the sum of conj(x[i]) y[i]"),
	onVectors(Dsdot, singlePrecision, 2, reduced(alwaysF64, Read, Read)).bind(
		"dsdot(n, buffer(double(result)), x[n], y[n])",
		"DsdotTo(x, y, result)",
		"the sum of x[i] y[i] in double precision"),
	onVectors(Sdsdot, singlePrecision, 2, reduced(Precision.Scalar, Read, Read)).bind(
		"sdsdot(n, float(offset), buffer(result), x[n], y[n])",
		"SdsdotTo(offset, x, y, result)",
		"the scalar plus the sum of x[i] y[i] in double precision, rounded to single"),
	onVectors(Nrm2, everyPrecision, 2, reduced(realScalar, Read)).bind(
		"nrm2(n, buffer(real(result)), x[n])",
		"Nrm2To(x, result)",
		"the Euclidean norm of x"),
	onVectors(Asum, everyPrecision, 1, reduced(realScalar, Read)).bind(
		"asum(n, buffer(real(result)), x[n])",
		"AsumTo(x, result)",
		"the sum of the magnitudes of all real and imaginary parts of x"),
	onVectors(Iamax, everyPrecision, 1, vectorAndIndex).bind(
		"iamax(n, buffer(index(result)), x[n])",
		"IamaxTo(x, result)",
		"the first index of the largest |re| + |im|, from 0, or -1 if x is empty"),
}

func alphaAndVectors(p Problem) []Operand {
	return append([]Operand{p.vector("alpha", 1, Read)}, vectors(Read, Update)(p)...)
}

func vectorAndIndex(p Problem) []Operand {
	return append(vectors(Read)(p), Operand{Name: "result", Rows: 1, Cols: 1, Size: 8, Access: Write})
}

func onVectors(op Op, precisions []Precision, flopsPerElement float64, operands func(Problem) []Operand) routine {
	return routine{
		op: op, level: 1, rank: 1, precisions: precisions, operands: operands,
		flops: func(p Problem) float64 { return flopsPerElement * float64(p.Shape.n) },
	}
}

func withAlpha(r routine) routine {
	r.alpha = true
	return r
}

// vectors lists x, y and z, as far as there are accesses.
func vectors(accesses ...Access) func(Problem) []Operand {
	return func(p Problem) []Operand {
		operands := make([]Operand, len(accesses))
		for i, access := range accesses {
			operands[i] = p.vector("xyz"[i:i+1], p.Shape.n, access)
		}
		return operands
	}
}

// reduced lists the vectors, and then a result whose precision follows from theirs.
func reduced(precision func(Precision) Precision, accesses ...Access) func(Problem) []Operand {
	return func(p Problem) []Operand {
		result := Problem{Precision: precision(p.Precision)}.vector("result", 1, Write)
		return append(vectors(accesses...)(p), result)
	}
}

func realScalar(p Precision) Precision { return p.Real().Scalar() }
func alwaysF64(Precision) Precision    { return F64 }
