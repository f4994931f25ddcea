package tuner

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/blastune/blastune/internal/kernel/family"
	"github.com/blastune/blastune/internal/kernel/plan"
	"github.com/blastune/blastune/internal/kernel/registry"
	"github.com/blastune/blastune/internal/tuning/worker"
	"github.com/blastune/blastune/kernels"
)

var simulatedGPU = kernels.Device{
	Identity: kernels.Identity{Platform: "none", Name: "simulated", ComputeUnits: 100}, GlobalMemory: 64 << 30, MaxBuffer: 16 << 30, FP64: true,
}

// tiles is a gemm family that exists only for the simulator. Split and Raster are launch
// arguments, and unaligned rows take another program.
type tiles struct {
	M      int `values:"16,32,64,128,256"`
	N      int `values:"16,32,64,128,256"`
	Stages int `values:"1,2,3,4"`
	Split  int `values:"1,2,4,8,16"`
	Raster int `values:"1,4,8"`
}

func aligned(p kernels.Problem) bool { return p.Shape.K()%4 == 0 }

func registerTiles() {
	registry.Register(family.Define(family.Spec[tiles]{
		Name: "tiles", Version: 1, Op: kernels.Gemm,
		Fit: func(family.Target) family.Fit { return family.Best },
		Wants: []family.Rule[tiles]{{Name: "a tile is less than twice the matrix", Holds: func(t family.Target, p tiles) bool {
			return p.M <= max(16, 2*t.Shape.M()) && p.N <= max(16, 2*t.Shape.N())
		}}},
		Starts: func(family.Target) []tiles {
			return []tiles{{M: 128, N: 128, Stages: 2, Split: 1, Raster: 1}, {M: 32, N: 32, Stages: 2, Split: 1, Raster: 1}, {M: 16, N: 16, Stages: 2, Split: 1, Raster: 1}}
		},
		Plan: func(_ kernels.Device, r plan.Request, p tiles) (steps plan.Plan, _ error) {
			steps.Launch(family.Literal(fmt.Sprint(p.M, p.N, p.Stages, aligned(r.Problem))), "gemm", 1, 1, plan.Int(p.Split), plan.Int(p.Raster))
			return steps, nil
		},
	}))
}

const simulatedLaunch = 7e-6

// trueSeconds is the time of a variant of tiles, without noise.
func trueSeconds(p kernels.Problem, v kernels.Variant) float64 {
	m, n, split := float64(v.Config["M"]), float64(v.Config["N"]), float64(v.Config["Split"])
	groups := math.Ceil(float64(p.Shape.M())/m) * math.Ceil(float64(p.Shape.N())/n) * float64(max(p.Batch, 1)) * split
	perDepth := (m*n + 40*(m+n)) * 4e-12 * (1 + 0.06*math.Abs(float64(v.Config["Stages"]-3))) * (1 + 0.03/float64(v.Config["Raster"]))
	if !aligned(p) {
		perDepth *= 1.2
	}
	return max(4e-6+math.Ceil(groups/100)*(float64(p.Shape.K())/split+40*math.Sqrt(split))*perDepth, simulatedLaunch)
}

func programOf(p kernels.Problem, v kernels.Variant) string {
	return fmt.Sprint(p.Precision, p.Form, v.Config["M"], v.Config["N"], v.Config["Stages"], aligned(p))
}

// simulator is a machine whose clock moves only by what its work would take.
type simulator struct {
	device    kernels.Device
	compilers int
	random    *rand.Rand
	// wrong says which variants fail their verification, and crashes whether a job's worker dies.
	wrong   func(worker.Step, worker.Job) bool
	crashes func(worker.Job) bool
	// fails gives the status with which a timing fails, in a sweep or a final round, or "".
	fails func(job worker.Job, final bool) worker.Status
	// slowdown multiplies the time of a job.
	slowdown func(worker.Job) float64
	// mixSlowdown multiplies the time of a mix's pass in one of its rounds.
	mixSlowdown func(pass, round int) float64
	// checkSeconds is how long a worker takes to verify a variant at a problem's own shape.
	checkSeconds func(kernels.Problem) float64
	// loadSeconds is what the measuring worker takes to load and screen a program, at its first timing.
	loadSeconds float64
	// launchCost, if set, is what the calibration reads in place of the true cost.
	launchCost float64
	// tooLarge is the one problem for which the host has too little memory.
	tooLarge kernels.Problem

	cold bool
	now  time.Duration
	// free holds the time at which each compiler ends its tasks.
	free  []time.Duration
	tasks []simulatedTask
	// compiles counts those of each program. It outlasts a run, as the cache of binaries does.
	compiles map[string]int
	// timings counts those of each program.
	timings map[string]int
	// timedUncompiled counts the timings whose program no compiler had built.
	timedUncompiled int
}

type simulatedTask struct {
	*worker.Task
	end time.Duration
}

func newSimulator(d kernels.Device, compilers int) *simulator {
	return &simulator{device: d, compilers: compilers, random: rand.New(rand.NewPCG(1, 1)), compiles: map[string]int{}, timings: map[string]int{}}
}

func (s *simulator) open(_ context.Context, o worker.Options) (machine, error) {
	s.cold, s.now, s.free, s.tasks = o.Cold, 0, make([]time.Duration, s.compilers), nil
	return s, nil
}

func (s *simulator) Now() time.Time         { return time.Time{}.Add(s.now) }
func (s *simulator) Device() kernels.Device { return s.device }
func (s *simulator) Cores() int             { return 16 }
func (s *simulator) Compilers() int         { return s.compilers }
func (s *simulator) Memory() int            { return 1 << 40 }
func (s *simulator) Close() error           { return nil }

func (s *simulator) Fits(p kernels.Problem) error {
	if p == s.tooLarge {
		return errors.New("use a smaller shape")
	}
	return nil
}

func (s *simulator) Overlap(measure func(), plan func(func() bool)) {
	if !s.device.CPU {
		plan(never)
	}
	measure()
}

func (s *simulator) Calibrate(context.Context) (worker.Calibration, error) {
	return worker.Calibration{LaunchCost: cmp.Or(s.launchCost, simulatedLaunch)}, nil
}

func (s *simulator) dies(job worker.Job) bool { return s.crashes != nil && s.crashes(job) }

func (s *simulator) failure(job worker.Job, final bool) worker.Result {
	if s.fails == nil {
		return worker.Result{}
	}
	return worker.Result{Status: s.fails(job, final), Message: "simulated"}
}

var died = worker.Result{Status: worker.Crashed, Message: "the worker died (signal: killed)"}

func (s *simulator) Submit(t *worker.Task) {
	took := 20 * time.Millisecond
	t.Result = worker.Result{Status: worker.OK}
	if program := programOf(t.Job.Problem, t.Job.Variant); t.Step == worker.Compile {
		s.compiles[program]++
		if s.compiles[program] == 1 {
			took = time.Second
		}
		t.Result.Compile = took.Seconds()
	} else if s.wrong != nil && s.wrong(t.Step, t.Job) {
		t.Result.Status = worker.Wrong
	}
	if t.Step == worker.CheckOwnShape && s.checkSeconds != nil {
		took = duration(s.checkSeconds(t.Job.Problem))
	}
	i := slices.Index(s.free, slices.Min(s.free))
	s.free[i] = max(s.free[i], s.now) + took
	s.tasks = append(s.tasks, simulatedTask{t, s.free[i]})
}

func (s *simulator) Collect(_ context.Context, limit time.Duration) (ended []*worker.Task) {
	wake := s.now + limit
	for _, t := range s.tasks {
		wake = min(wake, max(t.end, s.now))
	}
	s.now = wake
	s.tasks = slices.DeleteFunc(s.tasks, func(t simulatedTask) bool {
		if t.end > s.now {
			return false
		}
		ended = append(ended, t.Task)
		if s.dies(t.Job) {
			t.Result = died
		}
		return true
	})
	return ended
}

func (s *simulator) Discard() {
	s.tasks = nil
	clear(s.free)
}

// sample runs a job so many times, with 1% of noise.
func (s *simulator) sample(job worker.Job, runs int) float64 {
	if job.Variant.Family == "" { // the worker compiles the default itself
		job.Variant = registry.Defaults(s.device, job.Problem)[0]
	} else if s.compiles[programOf(job.Problem, job.Variant)] == 0 {
		s.timedUncompiled++
	}
	program := programOf(job.Problem, job.Variant)
	if s.timings[program]++; s.timings[program] == 1 {
		s.now += duration(s.loadSeconds)
	}
	seconds := trueSeconds(job.Problem, job.Variant)
	if s.slowdown != nil {
		seconds *= s.slowdown(job)
	}
	s.now += duration(1e-4 + float64(runs)*seconds)
	return seconds * (1 + 0.01*s.random.NormFloat64())
}

func (s *simulator) Sweep(ctx context.Context, jobs []worker.Job, budget, _ time.Duration) (results []worker.Result, _ error) {
	for end := s.now + budget; len(results) < len(jobs) && s.now <= end && ctx.Err() == nil; {
		seconds := s.sample(jobs[len(results)], 4)
		if s.dies(jobs[len(results)]) {
			return append(results, died), nil
		}
		result := s.failure(jobs[len(results)], false)
		if !result.Failed() {
			result = worker.Result{Status: worker.OK, Seconds: seconds, Low: seconds, High: seconds, Launches: 1}
		}
		results = append(results, result)
	}
	return results, ctx.Err()
}

func (s *simulator) Rounds(_ context.Context, jobs []worker.Job, budget time.Duration, _ bool) ([]worker.Result, error) {
	results, end := make([]worker.Result, len(jobs)), s.now+budget
	for i, job := range jobs {
		results[i] = worker.Result{Status: worker.OK, Launches: 1}
		for range 8 {
			results[i].Samples = append(results[i].Samples, s.sample(job, 2))
		}
		if failure := s.failure(job, true); failure.Failed() {
			results[i] = failure
		}
		if s.dies(job) {
			results[i] = died
		}
	}
	s.now = max(s.now, end)
	return results, nil
}

// Mix adds a microsecond between calls, which their own timings do not show.
func (s *simulator) Mix(_ context.Context, jobs []worker.Job, passes [][]int, budget time.Duration) ([]worker.Result, error) {
	results := make([]worker.Result, len(passes))
	for i, pass := range passes {
		for _, n := range pass {
			results[i].Seconds += trueSeconds(jobs[n].Problem, jobs[n].Variant) + 1e-6
		}
		results[i].Status, results[i].Samples = worker.OK, slices.Repeat([]float64{results[i].Seconds}, 7)
		if s.mixSlowdown != nil {
			for round := range results[i].Samples {
				results[i].Samples[round] *= s.mixSlowdown(i, round)
			}
		}
	}
	s.now += budget
	return results, nil
}
