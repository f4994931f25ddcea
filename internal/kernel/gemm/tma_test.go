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
