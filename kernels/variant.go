package kernels

import "github.com/blastune/blastune/params"

// Variant is one kernel: a family's algorithm with a value for each parameter.
type Variant struct {
	Family string `json:"family"`
	// Version is the version of the family's source that was measured.
	Version int           `json:"version"`
	Config  params.Config `json:"config"`
}

// String gives the family and its parameters: "axpy Unroll=2 WorkGroup=256".
func (v Variant) String() string {
	if len(v.Config) == 0 {
		return v.Family
	}
	return v.Family + " " + v.Config.String()
}
