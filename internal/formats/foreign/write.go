package foreign

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"time"

	"gonum.org/v1/gonum/floats"

	"github.com/blastune/blastune/params"
	"github.com/blastune/blastune/results"
)

// WriteKernelTuner writes s as a Kernel Tuner cache. Untried points that are known to
// break a constraint are written as InvalidConfig.
func WriteKernelTuner(w io.Writer, s Space) error {
	// Kernel Tuner requires tune_params in the order of tune_params_keys, and
	// encoding/json would sort a map.
	names, lists := []string{}, []string{}
	for _, p := range s.Params {
		if _, taken := s.cacheEntry(results.Trial{})[p.Name]; taken || p.Name == "times" {
			return fmt.Errorf("a Kernel Tuner cache cannot hold a parameter named %q: export as T4", p.Name)
		}
		var values []json.RawMessage
		for i := range p.Values {
			values = append(values, value(p, i))
		}
		names, lists = append(names, p.Name), append(lists, fmt.Sprintf("%s: %s", marshal(p.Name), marshal(values)))
	}
	size := s.Problem.Shape.Sizes()
	if len(size) == 0 {
		size = []int{1} // Kernel Tuner takes no empty size.
	}
	// It appends to a cache by cutting off the last two braces, so the trials come last.
	header := fmt.Sprintf(`{"device_name": %s, "kernel_name": %s, "problem_size": %s, %q: %s, "tune_params": {%s}, "objective": "time", "cache": {`,
		marshal(s.Run.Device.Name), marshal(s.Family), marshal(size), namesKey, marshal(names), strings.Join(lists, ", "))
	positions := positionsOf(s.Space)
	return writeTrials(w, header, "}\n}", slices.Concat(s.Trials, s.invalidPoints()), func(t results.Trial) string {
		entry, key := s.cacheEntry(t), []string{}
		at, _ := positions.of(t.Variant.Config)
		for d, p := range s.Params {
			entry[p.Name] = value(p, at[d])
			key = append(key, cmp.Or(pythonWords[string(entry[p.Name])], text(entry[p.Name])))
		}
		return fmt.Sprintf("%s: %s", marshal(strings.Join(key, ",")), marshal(entry))
	})
}

var pythonWords = map[string]string{"true": "True", "false": "False"}

func (s Space) cacheEntry(t results.Trial) object {
	zero := marshal(0)
	entry := object{
		"time": cacheTime(t), "timestamp": s.timestamp(t), "compile_time": marshal(t.Compile / millisecond),
		"benchmark_time": marshal(floats.Sum(runtimes(t))), "verification_time": zero, "strategy_time": zero, "framework_time": zero,
	}
	if Seconds(t) > 0 {
		entry["times"] = marshal(runtimes(t))
	}
	return entry
}

// cacheTime gives milliseconds, or one of the three failures that Kernel Tuner knows.
func cacheTime(t results.Trial) json.RawMessage {
	switch {
	case Seconds(t) > 0:
		return marshal(Seconds(t) / millisecond)
	case t.Status == results.Constraint:
		return marshal("InvalidConfig")
	case t.Status == results.Build:
		return marshal("CompilationFailedConfig")
	}
	return marshal("RuntimeFailedConfig")
}

var invalidities = map[results.Status]string{
	results.Constraint: "constraints", results.Build: "compile", results.Wrong: "correctness",
	results.Timeout: "timeout", results.Slow: "timeout",
}

// WriteT4 writes s as T4 results.
func WriteT4(w io.Writer, s Space) error {
	metadata := object{"timeunit": marshal("milliseconds"), "device": marshal(s.Run.Device.Name), "kernel": marshal(s.Family)}
	if s.Problem.Shape.Rank() > 0 {
		metadata["problem_size"] = marshal(s.Problem.Shape.Sizes())
	}
	positions := positionsOf(s.Space)
	header := fmt.Sprintf(`{"schema_version": "1.0.0", "metadata": %s, "results": [`, marshal(metadata))
	return writeTrials(w, header, "]}", s.Trials, func(t results.Trial) string {
		configuration := object{}
		at, _ := positions.of(t.Variant.Config)
		for d, p := range s.Params {
			configuration[p.Name] = value(p, at[d])
		}
		invalidity, correctness := cmp.Or(invalidities[t.Status], "runtime"), 0
		if Seconds(t) > 0 {
			invalidity, correctness = "correct", 1
		}
		compile := marshal(t.Compile / millisecond)
		return string(marshal(object{
			"timestamp": s.timestamp(t), "configuration": marshal(configuration), "objectives": marshal([]string{"time"}),
			"invalidity": marshal(invalidity), "correctness": marshal(correctness),
			"times":        marshal(object{"compilation": compile, "compilation_time": compile, "runtimes": marshal(runtimes(t))}),
			"measurements": marshal([]object{{"name": marshal("time"), "value": cacheTime(t), "unit": marshal("ms")}}),
		}))
	})
}

func writeTrials(w io.Writer, header, footer string, trials []results.Trial, line func(results.Trial) string) error {
	before := header
	for _, t := range trials {
		if _, err := fmt.Fprintf(w, "%s\n%s", before, line(t)); err != nil {
			return err
		}
		before = ","
	}
	_, err := fmt.Fprintln(w, footer)
	return err
}

func (s Space) timestamp(t results.Trial) json.RawMessage {
	ended := s.Run.Started.Add(time.Duration(t.Elapsed * float64(time.Second)))
	return marshal(ended.Format("2006-01-02 15:04:05.000000-07:00"))
}

// runtimes lists t's samples in milliseconds, or its time if the journal kept none.
func runtimes(t results.Trial) []float64 {
	if len(t.Time.Samples) == 0 && Seconds(t) > 0 {
		return []float64{Seconds(t) / millisecond}
	}
	return floats.ScaleTo(make([]float64, len(t.Time.Samples)), 1/millisecond, t.Time.Samples)
}

// value gives p's i-th value as the other tools hold it: a label in place of its number.
func value(p params.Param, i int) json.RawMessage {
	if i >= len(p.Labels) {
		return json.RawMessage(strconv.Itoa(p.Values[i]))
	}
	label := p.Labels[i]
	if _, isNumber := number(label); isNumber && json.Valid([]byte(label)) || pythonWords[label] != "" {
		return json.RawMessage(label)
	}
	return marshal(label)
}

// marshal gives null for what JSON cannot hold, which here is an infinite time.
func marshal[T any](v T) json.RawMessage {
	data, err := json.Marshal(v)
	if err != nil {
		return json.RawMessage("null")
	}
	return data
}
