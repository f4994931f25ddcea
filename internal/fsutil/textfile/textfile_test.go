package textfile

import (
	"errors"
	"strings"
	"testing"
)

func TestTheLimitCountsTheTextWithoutItsMark(t *testing.T) {
	for _, saved := range []string{"gemm", "\ufeffgemm", "\xff\xfeg\x00e\x00m\x00m\x00", "\xfe\xff\x00g\x00e\x00m\x00m"} {
		if text, err := ReadAll(strings.NewReader(saved), 4); string(text) != "gemm" || err != nil {
			t.Errorf("%q reads as %q, %v", saved, text, err)
		}
		text, err := ReadAll(strings.NewReader(saved), 3)
		if _, tooLarge := errors.AsType[*TooLargeError](err); string(text) != "gem" || !tooLarge {
			t.Errorf("%q past the limit reads as %q, %v", saved, text, err)
		}
	}
}
