package compare

import "testing"

func FuzzParseTolerance(f *testing.F) {
	for _, text := range []string{"5%", " 2.5 %", "5", "-1%", "NaN%", "Inf%", "%"} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if tolerance, err := ParseTolerance(text); err == nil && !(tolerance >= 0 && tolerance < 1e7) {
			t.Errorf("%q gave %v", text, tolerance)
		}
	})
}
