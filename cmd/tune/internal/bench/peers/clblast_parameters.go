package peers

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/blastune/blastune/internal/fsutil/textfile"
	"github.com/blastune/blastune/kernels"
)

// Parameters are the tuned values of one of CLBlast's kernels.
type Parameters struct {
	// Kernel is the name that CLBlastOverrideParameters takes.
	Kernel    string
	Precision kernels.Precision
	Values    map[string]int
}

const (
	maxParametersFile = 16 << 20
	maxParameters     = 64
)

// LoadParameters reads the output of one of CLBlast's tuners, or a list of
// NAME=VALUE, which is for Xgemm in f32 unless KERNEL and PRECISION say otherwise.
// The file holds at most 16 MiB and 64 parameters.
func LoadParameters(path string) (Parameters, error) {
	f, err := os.Open(path)
	if err != nil {
		return Parameters{}, err
	}
	defer f.Close()
	p, err := readParameters(f)
	if err != nil {
		err = fmt.Errorf("%s: %w", path, err)
	}
	return p, err
}

// merged joins the lists for one kernel, since some tuners write a file for each
// part of its parameters. A later value replaces an earlier one.
func merged(lists []Parameters) (joined []Parameters) {
	for _, p := range lists {
		i := slices.IndexFunc(joined, func(q Parameters) bool { return q.Kernel == p.Kernel && q.Precision == p.Precision })
		if i < 0 {
			joined = append(joined, Parameters{p.Kernel, p.Precision, maps.Clone(p.Values)})
		} else {
			maps.Copy(joined[i].Values, p.Values)
		}
	}
	return joined
}

func readParameters(r io.Reader) (Parameters, error) {
	data, err := textfile.ReadAll(r, maxParametersFile)
	switch {
	case err != nil:
		return Parameters{}, err
	case !bytes.HasPrefix(bytes.TrimSpace(data), []byte("{")):
		return parseList(string(data))
	}
	var output struct {
		Family    string      `json:"kernel_family"`
		Precision json.Number `json:"precision"`
		Best      string      `json:"best_parameters"`
	}
	if err := json.Unmarshal(data, &output); err != nil {
		return Parameters{}, fmt.Errorf("not the output of a CLBlast tuner: %w", err)
	}
	if output.Family == "" || output.Best == "" {
		return Parameters{}, errors.New("not the output of a CLBlast tuner: it lacks kernel_family or best_parameters")
	}
	p, err := parseList(output.Best)
	if err != nil {
		return p, err
	}
	p.Kernel = kernelOf(output.Family)
	p.Precision, err = parsePrecision(output.Precision.String())
	return p, err
}

// kernelOf turns a tuner's family, such as "xgemm_direct_2", into its kernel's name.
func kernelOf(family string) string {
	var name strings.Builder
	for part := range strings.SplitSeq(strings.TrimRight(family, "_0123456789"), "_") {
		if part != "" {
			name.WriteString(capital(part, 0))
		}
	}
	return name.String()
}

var (
	comment    = regexp.MustCompile(`#.*`)
	assignment = regexp.MustCompile(`^(\w{1,40})\s*=\s*(\w{1,40})(?:[\s,;]+|$)`)
)

func parseList(text string) (Parameters, error) {
	p := Parameters{Kernel: "Xgemm", Precision: kernels.F32, Values: map[string]int{}}
	const maxList = 64 << 10
	if len(text) > maxList {
		return p, errors.New("too long for a list of CLBlast's parameters")
	}
	for text = strings.TrimSpace(comment.ReplaceAllString(text, "")); text != ""; {
		match := assignment.FindStringSubmatch(text)
		if match == nil {
			return p, fmt.Errorf("cannot read %.20q: write NAME=VALUE, such as MWG=128, or give a CLBlast tuner's JSON", text)
		}
		if err := p.set(strings.ToUpper(match[1]), match[2]); err != nil {
			return p, err
		}
		text = text[len(match[0]):]
	}
	if len(p.Values) == 0 || len(p.Values) > maxParameters {
		return p, fmt.Errorf("holds %d parameters: write from 1 to %d as NAME=VALUE", len(p.Values), maxParameters)
	}
	return p, nil
}

func (p *Parameters) set(name, value string) (err error) {
	switch name {
	case "KERNEL":
		p.Kernel = value
	case "PRECISION":
		p.Precision, err = parsePrecision(value)
	default:
		number, err := strconv.ParseUint(value, 10, 31)
		if err != nil {
			return fmt.Errorf("%s=%s: the value must be a whole number", name, value)
		}
		if old, ok := p.Values[name]; ok && old != int(number) {
			return fmt.Errorf("%s is both %d and %d: give each kernel's parameters a file of their own", name, old, number)
		}
		p.Values[name] = int(number)
	}
	return err
}

// parsePrecision reads CLBlast's number for a precision, or Blastune's name.
func parsePrecision(text string) (kernels.Precision, error) {
	for precision, code := range clblastPrecisions {
		if text == strconv.Itoa(code) {
			return precision, nil
		}
	}
	return kernels.ParsePrecision(text)
}
