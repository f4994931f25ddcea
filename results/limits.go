package results

// Limits holds what small test kernels reached on a run's device, for a report's
// roofline. An unknown limit is 0.
type Limits struct {
	// Bandwidth is in bytes a second, to and from main memory.
	Bandwidth float64 `json:"bandwidth,omitempty"`
	// F32 and F64 are in flops a second.
	F32 float64 `json:"f32,omitempty"`
	F64 float64 `json:"f64,omitempty"`
	// TensorCores is set if half and split products run at a rate that is not measured.
	TensorCores bool `json:"tensor_cores,omitempty"`
}

func (l Limits) line() line { return line{Limits: &l} }
