package gemv

import (
	"testing"

	"github.com/blastune/blastune/internal/kernel/family"
	"github.com/blastune/blastune/internal/kernel/familytest"
	"github.com/blastune/blastune/kernels"
)

// A start that breaks its family's rules is passed over without a word, and a worse one serves.
func TestTheFirstStartIsTheDefaultAtEveryWorkGroupLimit(t *testing.T) {
	sizes := []int{1, 4, 7, 64, 80, 513, 3104, 8192, 100_000}
	for _, limit := range []int{32, 64, 128, 256, 1024} {
		d := familytest.PlainGPU
		d.MaxWorkGroup = limit
		for _, precision := range []kernels.Precision{kernels.F16, kernels.F32, kernels.C64} {
			for i := range len(sizes) * len(sizes) {
				p := kernels.Problem{Op: kernels.Gemv, Precision: precision, Shape: kernels.MN(sizes[i/len(sizes)], sizes[i%len(sizes)])}
				rows, got := rowsStarts(family.TargetOf(d, p))[0], Rows.Starts(d, p)[0]
				if got["WorkGroup"] != rows.WorkGroup || got["ThreadsPerRow"] != rows.ThreadsPerRow || got["Unroll"] != rows.Unroll {
					t.Errorf("%s, limit %d: the default is %v, want %+v", p, limit, got, rows)
				}
				p.Form = kernels.TransA
				columns, got := columnsStarts(family.TargetOf(d, p))[0], Columns.Starts(d, p)[0]
				if got["WorkGroup"] != columns.WorkGroup || got["ThreadsPerRow"] != columns.ThreadsPerRow || got["Unroll"] != columns.Unroll {
					t.Errorf("%s, limit %d: the default is %v, want %+v", p, limit, got, columns)
				}
			}
		}
	}
}
