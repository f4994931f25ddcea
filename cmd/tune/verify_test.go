package main

import (
	"encoding/json"
	"strconv"
	"strings"
	"testing"

	"github.com/blastune/blastune/cmd/tune/internal/verify"
	"github.com/blastune/blastune/internal/cltest"
	"github.com/blastune/blastune/measure"
)

func TestVerify(t *testing.T) {
	scratchHome(t)
	args := []string{"verify", "--device", strconv.Itoa(cltest.Index(t)), "--op", "axpy", "--precision", "f32", "--shape", "70001"}
	if r := tune(t, args...); r.status != exitDone || !strings.Contains(r.stdout, "1 of 1 checks passed") || !strings.Contains(r.stderr, "1/1 axpy") {
		t.Errorf("%+v", r)
	}
	var items []verify.Item
	cltest.Check(t, json.Unmarshal([]byte(tune(t, append(args[:3], "axpy:f32:70001", "--json")...).stdout), &items))
	if len(items) != 1 || items[0].Status != measure.OK || items[0].Cases < 30 || items[0].Shape.N() != 70001 {
		t.Errorf("%+v", items)
	}
}

func TestVerifyRefusesBadFlags(t *testing.T) {
	scratchHome(t)
	for flags, want := range map[string]string{
		"--op gemmm":                  "unknown routine",
		"--timeout -1s":               "negative",
		"--shape 5xx":                 "malformed shape",
		"--device 99":                 "no such OpenCL device",
		"--op dot --math split-tf32":  "no math mode",
		"--shape 9000000x9000000x900": "smaller shape",
	} {
		r := tune(t, append([]string{"verify"}, strings.Fields(flags)...)...)
		if r.status != exitUsage || r.stdout != "" || !strings.Contains(r.stderr, want) {
			t.Errorf("%s: %+v", flags, r)
		}
	}
}
