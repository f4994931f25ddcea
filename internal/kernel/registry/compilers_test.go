//go:build compilers

package registry

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/blastune/blastune/internal/kernel/plan"
	"github.com/blastune/blastune/kernels"
)

// These tests compile the defaults for GPUs that the machine need not have, and run
// nothing. scripts/test-compilers.sh starts them.

// A compiler builds a file. It fails, or lists what is wrong with the machine code.
type compiler func(t *testing.T, file string, d kernels.Device) (faults []string, err error)

func output(t *testing.T, dir, name string, args ...string) (string, error) {
	command := exec.CommandContext(t.Context(), name, args...)
	command.Dir = dir
	text, err := command.CombinedOutput()
	if err != nil {
		err = fmt.Errorf("%s: %w (scripts/test-compilers.sh installs it and finds it)\n%s", name, err, text)
	}
	return string(text), err
}

// amdMetadata matches what clang's assembly says of each kernel's spills, scratch and local memory.
var amdMetadata = regexp.MustCompile(`\.(vgpr_spill_count|private_segment_fixed_size|group_segment_fixed_size): +(\d+)`)

func clangFor(processor string) compiler {
	return func(t *testing.T, file string, d kernels.Device) (faults []string, err error) {
		assembly, err := output(t, filepath.Dir(file), "clang-15", "-x", "cl", "-cl-std=CL1.2", "-target", "amdgcn-amd-amdhsa", "-mcpu="+processor,
			"--rocm-device-lib-path="+os.Getenv("BLASTUNE_TEST_ROCM_LIBS"), "-O3", "-w", "-S", "-o", "-", file)
		found := amdMetadata.FindAllStringSubmatch(assembly, -1)
		if err == nil && len(found) == 0 {
			err = fmt.Errorf("the assembly has no metadata:\n%s", assembly)
		}
		for _, field := range found {
			limit := map[string]int{"group_segment_fixed_size": d.LocalMemory}[field[1]]
			if value, _ := strconv.Atoi(field[2]); value > limit {
				faults = append(faults, field[0])
			}
		}
		return faults, err
	}
}

var intelSpill = regexp.MustCompile(`(?i).*spill.*`)

func oclocFor(device string) compiler {
	return func(t *testing.T, file string, _ kernels.Device) ([]string, error) {
		log, err := output(t, filepath.Dir(file), "ocloc", "compile", "-file", file, "-device", device)
		return intelSpill.FindAllString(log, -1), err
	}
}

type foreignGPU struct {
	kernels.Device
	compile compiler
}

func describedGPU(name string, units, maxGroup, localKiB int, fp64 bool) kernels.Device {
	return kernels.Device{
		Identity: kernels.Identity{Name: name, ComputeUnits: units}, MaxWorkGroup: maxGroup, LocalMemory: localKiB << 10,
		GlobalMemory: 8 << 30, MaxBuffer: 2 << 30, VectorSize: 4, FP64: fp64,
	}
}

var foreignGPUs = []foreignGPU{
	{describedGPU("GCN", 60, 256, 64, true), clangFor("gfx906")},
	{describedGPU("CDNA", 104, 256, 64, true), clangFor("gfx90a")},
	{describedGPU("RDNA", 40, 256, 64, true), clangFor("gfx1030")},
	{describedGPU("Xe", 512, 1024, 64, false), oclocFor("dg2")},
	// Phones' own compilers are not public. AMD's stands in, as some phones have RDNA cores.
	{describedGPU("phone", 8, 128, 16, false), clangFor("gfx1030")},
}

// usualProblems reach each family that supplies a GPU's defaults, and gemm's largest and smallest tiles.
var usualProblems = []string{
	"gemm f32 4096x4096x4096", "gemm f16 4096x4096x4096 NT+bias-per-col+gelu", "gemm f64 2048x2048x2048 TN", "gemm c64 2048x2048x2048 NC",
	"gemm f32 300x200x5000 NT", "gemm f32-bf16-f32 4x4096x4096 NT", "gemv f16-f32-f32 4096x4096", "gemv f32 4096x4096 T",
	"axpy f32 16777216", "nrm2 c64 16777216", "symv f32 4096 N+upper", "trsv c64 4096 N+lower", "syr2 c64 4096 N+upper",
	"transpose f32 4096x4096", "trmm c128 64x4096 N+lower",
}

// foreignProblems are the usual ones or, with BLASTUNE_TEST_ALL=1, every routine and precision too.
func foreignProblems(t *testing.T) (problems []kernels.Problem) {
	for _, text := range usualProblems {
		problems = append(problems, problemOf(t, text))
	}
	if os.Getenv("BLASTUNE_TEST_ALL") == "" {
		return problems
	}
	for _, op := range kernels.Ops() {
		for _, precision := range op.Precisions() {
			for _, form := range []kernels.Form{0, kernels.TransA, kernels.TransB, kernels.Lower} {
				p := kernels.Problem{Op: op, Precision: precision, Form: form, Shape: kernels.ShapeOf(slices.Repeat([]int{4096}, op.Rank())...)}
				if p.Validate() == nil {
					problems = append(problems, p)
				}
			}
		}
	}
	return problems
}

func (g foreignGPU) build(t *testing.T, text string) ([]string, error) {
	file := filepath.Join(t.TempDir(), "program.cl")
	if err := os.WriteFile(file, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return g.compile(t, file, g.Device)
}

func TestDefaultsCompileForOtherVendorsWithoutSpills(t *testing.T) {
	for _, gpu := range foreignGPUs {
		t.Run(gpu.Name, func(t *testing.T) {
			t.Parallel()
			built := map[plan.Source]bool{}
			for _, p := range foreignProblems(t) {
				if gpu.Supports(p) != nil {
					continue
				}
				v := Defaults(gpu.Device, p)[0]
				planned, err := Plan(gpu.Device, plan.Dense(p), v)
				if err != nil {
					t.Fatalf("%s: %v", p, err)
				}
				for _, source := range slices.DeleteFunc(planned.Sources(), func(s plan.Source) bool { return built[s] }) {
					built[source] = true
					text, err := source.Text()
					if err != nil {
						t.Fatal(err)
					}
					if faults, err := gpu.build(t, text); err != nil {
						t.Fatalf("%s, %s: %v", p, v, err)
					} else if len(faults) > 0 {
						t.Errorf("%s, %s: %s", p, v, strings.Join(faults, "; "))
					}
				}
			}
			t.Logf("%d programs", len(built))
		})
	}
}

func TestTheCompilersShowASpill(t *testing.T) {
	const source = `__kernel __attribute__((reqd_work_group_size(256, 1, 1))) void spills(__global volatile float16* p) {
	  float16 live[40];
	  _Pragma("unroll") for (int i = 0; i < 40; i++) live[i] = p[get_global_id(0) + 256 * i];
	  _Pragma("unroll") for (int i = 0; i < 40; i++) p[get_global_id(0) + 256 * i] = live[39 - i];
	}`
	for _, gpu := range foreignGPUs[2:4] {
		if faults, err := gpu.build(t, source); err != nil || len(faults) == 0 {
			t.Errorf("%s: no spill was found (error: %v)", gpu.Name, err)
		}
	}
}
