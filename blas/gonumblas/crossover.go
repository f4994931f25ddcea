package gonumblas

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"sync"

	"github.com/blastune/blastune/blas"
	"github.com/blastune/blastune/internal/fsutil/atomicfile"
)

// work describes a call of level 3.
type work struct {
	// flops are counted as for real elements.
	flops float64
	// structured is set for every routine but gemm.
	structured bool
}

// repaysByFixedRule is the rule of WithHost. Both costs are stated as the floating-point
// operations that a host does in the same time.
func repaysByFixedRule(flops float64, bytes int) bool {
	const perCall, perByte = 1 << 19, 3
	return flops > perCall+perByte*float64(bytes)
}

// crossover holds the measured costs, in seconds, that decide where calls of one precision run.
type crossover struct {
	// RoundTrip is the cost of the smallest call on the device, and PerByte that of a transfer.
	RoundTrip float64 `json:"round_trip"`
	PerByte   float64 `json:"per_byte"`
	// The others are the costs of a floating-point operation. Gonum runs only gemm in parallel.
	DeviceGemm     float64 `json:"device_gemm"`
	HostGemm       float64 `json:"host_gemm"`
	HostStructured float64 `json:"host_structured"`
}

func (c *crossover) valid() bool {
	return min(c.RoundTrip, c.PerByte, c.DeviceGemm, c.HostGemm, c.HostStructured) > 0
}

// repays reports whether the device is expected to be clearly faster at a call that moves so many bytes.
func (c *crossover) repays(w work, bytes int) bool {
	const (
		// margin covers the error of so simple a model.
		margin = 1.25
		// The other routines take several launches, and reach a part of gemm's speed.
		structuredTrips, structuredSlowdown = 2, 4
	)
	host, device := w.flops*c.HostGemm, c.RoundTrip+w.flops*c.DeviceGemm
	if w.structured {
		host, device = w.flops*c.HostStructured, structuredTrips*c.RoundTrip+structuredSlowdown*w.flops*c.DeviceGemm
	}
	return margin*(device+float64(bytes)*c.PerByte) < host
}

// repays reports whether a call is to run on the device.
func repays[T blas.Scalar](im *Implementation, w work, operands []operand[T]) bool {
	moved := 0
	for i := range operands {
		moved += operands[i].trips() * operands[i].elements() * sizeOf[T]()
	}
	// No device repays less, so a program with only such calls never measures or compiles.
	const leastFlops, leastFlopsPerByte = 1 << 21, 0.5
	if w.flops < max(leastFlops, leastFlopsPerByte*float64(moved)) {
		return false
	}
	c := crossoverOf[T](im)
	return c != nil && c.repays(w, moved)
}

// crossovers holds the crossover of each precision that has had a large call, by its Go type.
// It is nil for one that the device lacks.
type crossovers struct {
	mu    sync.Mutex
	known map[any]*crossover
}

// crossoverOf loads or measures a precision's crossover. It gives nil while the host must serve.
func crossoverOf[T blas.Scalar](im *Implementation) *crossover {
	im.crossovers.mu.Lock()
	defer im.crossovers.mu.Unlock()
	var precision T
	c, known := im.crossovers.known[precision]
	if known {
		return c
	}
	path := crossoverPath[T](im.handle)
	if c = loadCrossover(path); c == nil {
		var err error
		switch c, err = measureCrossover[T](im); {
		case err == nil:
			c = storeCrossover(path, c)
		case errors.Is(err, blas.ErrUnsupported):
		case errors.Is(err, errCompiling), isBeyondDevice(err):
			return nil // a later call tries again
		default:
			panic(fmt.Errorf("gonumblas: measuring the device: %w", err))
		}
	}
	if im.crossovers.known == nil {
		im.crossovers.known = map[any]*crossover{}
	}
	im.crossovers.known[precision] = c
	return c
}

// crossoverPath names the file for a device, its driver, the host's threads and a precision.
// It is empty if the handle has no cache.
func crossoverPath[T blas.Scalar](h *blas.Handle) string {
	if h.CacheDir() == "" {
		return ""
	}
	var precision T
	sum := sha256.Sum256(fmt.Appendf(nil, "%+v %d", h.Device().Identity, runtime.GOMAXPROCS(0)))
	return filepath.Join(h.CacheDir(), "gonum", fmt.Sprintf("%x-%T.json", sum[:8], precision))
}

// loadCrossover gives nil if the file is missing or damaged.
func loadCrossover(path string) *crossover {
	c := new(crossover)
	if text, err := os.ReadFile(path); err != nil || json.Unmarshal(text, c) != nil || !c.valid() {
		return nil
	}
	return c
}

// storeCrossover returns the crossover to use: another process's, if that was stored meanwhile.
func storeCrossover(path string, c *crossover) *crossover {
	if earlier := loadCrossover(path); earlier != nil {
		return earlier
	}
	if text, err := json.MarshalIndent(c, "", "  "); err == nil && path != "" {
		_ = atomicfile.Write(path, text) // the handle's warnings report a cache that cannot be written
	}
	return c
}
