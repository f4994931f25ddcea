package gemm

import "testing"

func TestAPatchThatDoesNotApplyIsAnError(t *testing.T) {
	for binary, want := range map[string]string{
		".target sm_90, texmode_independent\n//sm_90a wgmma.fence;\n//sm_90a wgmma.wait;": ".target sm_90a, texmode_independent\nwgmma.fence;\nwgmma.wait;",
		".target sm_90\nret;":                   "",
		".target sm_100\n//sm_90a wgmma.fence;": "",
		"\x7fELF\x02\x01":                       "",
	} {
		if got, err := (sm90aProgram{}).Patch([]byte(binary)); string(got) != want || (err == nil) != (want != "") {
			t.Errorf("%q became %q (error: %v), want %q", binary, got, err, want)
		}
	}
}

func TestAPatchDeclaresTheRegistersOfTheProductAlone(t *testing.T) {
	const others = ".entry realign(\n.param .u32 a\n)\n{}\n"
	program := sm90aProgram{registers: 168}
	got, err := program.Patch([]byte(".target sm_90\n" + others + ".entry gemm(\n.param .u32 m\n)\n{\n//sm_90a setmaxnreg;}"))
	if want := ".target sm_90a\n" + others + ".entry gemm(\n.param .u32 m\n)\n.maxnreg 168\n{\nsetmaxnreg;}"; string(got) != want || err != nil {
		t.Errorf("got %q (error: %v), want %q", got, err, want)
	}
	if _, err := program.Patch([]byte(".target sm_90\n" + others + "//sm_90a setmaxnreg;")); err == nil {
		t.Error("a binary without the kernel was patched")
	}
}

// Consumers that ask for more registers than the producers give up would hang the GPU.
func TestTheSharesOfRegistersFitThoseOfTheLaunch(t *testing.T) {
	for _, consumers := range []int{warpgroupWarps, 2 * warpgroupWarps} {
		r := registersFor(consumers)
		atLaunch := r.AtLaunch * (consumers + warpgroupWarps)
		if shared := r.Producer*warpgroupWarps + r.Consumer*consumers; shared > atLaunch || atLaunch*warpSize > registersPerUnit {
			t.Errorf("%d consumer warps and the producers share %d registers of a lane's %d", consumers, shared, atLaunch)
		}
	}
}
