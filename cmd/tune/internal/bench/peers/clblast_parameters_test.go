package peers

import (
	"reflect"
	"strings"
	"testing"

	"github.com/blastune/blastune/kernels"
)

const tunerOutput = `{"kernel_family": "xgemm_direct_2", "precision": "6464", "best_parameters": "PRECISION=6464 WGD=8 KWID=2", "results": []}`

func TestReadParameters(t *testing.T) {
	list := Parameters{"Xgemm", kernels.F32, map[string]int{"MWG": 128, "SA": 1}}
	for text, want := range map[string]Parameters{
		"MWG=128 SA=1": list,
		"\ufeff# tuned\r\n mwg = 128,\r\n\tSA=1; # local\r\n": list,
		"KERNEL=Xaxpy PRECISION=f64 VW=2":                     {"Xaxpy", kernels.F64, map[string]int{"VW": 2}},
		tunerOutput:                                           {"XgemmDirect", kernels.C128, map[string]int{"WGD": 8, "KWID": 2}},
	} {
		if got, err := readParameters(strings.NewReader(text)); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%q: got %v, %v; want %v", text, got, err, want)
		}
	}
}

func TestRefuseParameters(t *testing.T) {
	for text, want := range map[string]string{
		"":                                       "holds 0 parameters",
		"MWG 128":                                "write NAME=VALUE",
		"MWG=1.5":                                "write NAME=VALUE",
		"MWG=big":                                "whole number",
		"MWG=64 MWG=128":                         "both 64 and 128",
		"MWG=64 PRECISION=33":                    "unknown precision",
		tunerOutput[:50]:                         "not the output of a CLBlast tuner",
		`{"cache": {}}`:                          "lacks kernel_family",
		`{"a":` + strings.Repeat("[", 1e6):       "not the output of a CLBlast tuner",
		strings.Repeat("A=1 ", 1e5):              "too long",
		strings.Repeat(" ", maxParametersFile+1): "larger than the limit",
	} {
		if _, err := readParameters(strings.NewReader(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.30q: got %v, want %q", text, err, want)
		}
	}
}

func TestLoadATunersFile(t *testing.T) {
	got, err := LoadParameters("../../../../../internal/formats/foreign/testdata/clblast.json")
	if want := (Parameters{"Xaxpy", kernels.F32, map[string]int{"VW": 8, "WGS": 512, "WPT": 8}}); err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, %v; want %v", got, err, want)
	}
}

func FuzzReadParameters(f *testing.F) {
	f.Add("KERNEL=Xgemm MWG=128, SA=1 # note")
	f.Add(tunerOutput)
	f.Fuzz(func(t *testing.T, text string) {
		p, err := readParameters(strings.NewReader(text))
		if err == nil && (len(p.Values) == 0 || len(p.Values) > maxParameters || p.Precision.Size() == 0) {
			t.Errorf("accepted %v", p)
		}
	})
}
