package kernel

import "testing"

func FuzzParseChoice(f *testing.F) {
	for _, text := range []string{"map Unroll=2", "A=1,B=-2", "gemm-tiled", "", "a b", "A=1 A=2"} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		c, err := ParseChoice(text)
		if err != nil {
			return
		}
		if again, err := ParseChoice(c.Family + " " + c.Config.String()); err != nil || again.Family != c.Family || again.Config.String() != c.Config.String() {
			t.Errorf("%q gave %v, and that gave %v, %v", text, c, again, err)
		}
	})
}
