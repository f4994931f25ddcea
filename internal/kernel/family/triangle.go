package family

import (
	"github.com/blastune/blastune/kernels"
)

// Triangle is the data of triangle.cl: which part of an output matrix is touched.
type Triangle struct{ Upper, Lower bool }

// TriangleOf is the triangle that a form names, or the whole matrix.
func TriangleOf(f kernels.Form) Triangle { return Triangle{f.Has(kernels.Upper), f.Has(kernels.Lower)} }
