package benchmark

import (
	"strings"
	"time"

	"github.com/blastune/blastune/internal/dtype"
	"github.com/blastune/blastune/kernels"
)

// Blastune names the implementation that all others are compared with.
const Blastune = "blastune"

// Run is one benchmark of one device.
type Run struct {
	Started time.Time      `json:"started"`
	Tool    string         `json:"tool"`
	Command []string       `json:"command,omitempty"`
	Device  kernels.Device `json:"device"`
	// ColdCache is set if the caches were flushed before each sample.
	ColdCache bool `json:"cold_cache,omitempty"`
	// Calls is the number of calls that a sample enqueued before it waited.
	Calls int `json:"calls"`
	// BackToBack is set if that number was chosen for each problem: see [Result.Calls].
	BackToBack bool   `json:"back_to_back,omitempty"`
	Limits     Limits `json:"limits"`
	Impls      []Impl `json:"impls"`
	// Results holds the problems in the order in which they ran, Blastune's result first.
	Results []Result `json:"results"`
}

// Impl is one implementation in a run.
type Impl struct {
	Name string `json:"name"`
	// Detail gives its version and settings.
	Detail string `json:"detail,omitempty"`
	// EmptySeconds is the time to launch nothing through its API and wait for it.
	EmptySeconds float64 `json:"empty_seconds,omitempty"`
	// Missing says why it could not be loaded. It then has no results.
	Missing string `json:"missing,omitempty"`
}

// Result is the time of one implementation on one problem.
type Result struct {
	kernels.Problem
	Impl string `json:"impl"`
	// Count is how often the workload calls the problem, or 0 without a workload.
	Count float64 `json:"count,omitempty"`
	// Calls, if not 0, replaces [Run.Calls] for this problem.
	Calls int `json:"calls,omitempty"`
	// Failure says why there is no time: the call is missing, failed or was wrong.
	Failure string `json:"failure,omitempty"`
	// Seconds is the median of whole calls, and Low and High bound its 95% interval.
	Seconds float64 `json:"seconds"`
	Low     float64 `json:"low,omitempty"`
	High    float64 `json:"high,omitempty"`
	Samples int     `json:"samples,omitempty"`
	// NetSeconds is Seconds less the empty launch, or 0 if nothing is left.
	NetSeconds float64 `json:"net_seconds,omitempty"`
	GFLOPS     float64 `json:"gflops,omitempty"`
	GBPS       float64 `json:"gbps,omitempty"`
	// Roofline is [Limits.Floor] over Seconds, or 0 if the work ran on another device.
	Roofline float64 `json:"roofline,omitempty"`
	// Error is the largest numerical error, relative to the size of the terms summed.
	Error float64 `json:"error"`
	// Speedup is Blastune's speed over this implementation's. It is zero for Blastune.
	Speedup Ratio `json:"speedup,omitzero"`
	// NetSpeedup is that ratio by NetSeconds.
	NetSpeedup float64 `json:"net_speedup,omitempty"`
	// Variant names the kernel that one of Blastune's implementations ran.
	Variant string `json:"variant,omitempty"`
	// EventSeconds is Blastune's median time by profiling events.
	EventSeconds float64 `json:"event_seconds,omitempty"`
	// ProfileSeconds is the time that the profile holds for exactly this problem.
	ProfileSeconds float64 `json:"profile_seconds,omitempty"`
}

// VariantName is Variant without the remark on where it came from.
func (r Result) VariantName() string {
	name, _, _ := strings.Cut(r.Variant, " (")
	return name
}

// Ratio compares two speeds, with the bounds of the 95% interval.
type Ratio struct {
	Ratio float64 `json:"ratio"`
	Low   float64 `json:"low"`
	High  float64 `json:"high"`
	// Tie is set if neither is significantly faster.
	Tie bool `json:"tie"`
}

// Limits holds what small OpenCL kernels reach on a device. An unknown limit is 0.
type Limits struct {
	// Bandwidth is in bytes a second, to and from main memory.
	Bandwidth float64 `json:"bandwidth,omitempty"`
	// F32 and F64 are in flops a second, by fused multiply-adds. F64 is that of the
	// tensor cores where they are the faster.
	F32 float64 `json:"f32,omitempty"`
	F64 float64 `json:"f64,omitempty"`
	// TensorCores is set if half and split-TF32 products run at a rate that is not measured.
	TensorCores bool `json:"tensor_cores,omitempty"`
}

// Rate is the arithmetic limit at a precision. Half sums in f32.
func (l Limits) Rate(p kernels.Precision) float64 {
	if p.Real() == kernels.F64 {
		return l.F64
	}
	return l.F32
}

// Floor is the least time that the limits allow a problem, or 0 if they are
// unknown. Data in a cache can beat it.
func (l Limits) Floor(p kernels.Problem) float64 {
	rate := l.Rate(p.Precision)
	if rate <= 0 || l.Bandwidth <= 0 || l.TensorCores && (dtype.Of(p.Precision).Half() || p.Precision.IsMixed() || p.Math != kernels.Strict) {
		return 0
	}
	return max(p.Flops()/rate, p.Bytes()/l.Bandwidth)
}
