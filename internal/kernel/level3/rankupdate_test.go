package level3

import (
	"testing"

	"github.com/blastune/blastune/internal/kernel/family"
	"github.com/blastune/blastune/internal/kernel/familytest"
)

func TestASmallSyrkIsOneLaunchUnlessKIsLarge(t *testing.T) {
	for text, want := range map[string]bool{
		"syrk f32 256x256 NN+upper":   false,
		"syrk f32 256x4096 NN+upper":  true,
		"syrk f32 2048x4096 NN+upper": false, // the triangle fills the device
		"syr2k f32 256x256 NN+upper":  true,  // it takes two launches either way
	} {
		problem := familytest.Problem(t, text)
		if got := prefersSquare(family.Target{Device: familytest.Hopper, Problem: problem}); got != want {
			t.Errorf("%s: got %t, want %t", text, got, want)
		}
	}
}
