package report

import (
	"fmt"
	"os"
	"runtime"
	"testing"

	"github.com/blastune/blastune/results"
)

// BenchmarkHundredThousandTrials reads a journal and writes its page. The memory is all
// that the process has taken from the system, the making of the journal included.
func BenchmarkHundredThousandTrials(b *testing.B) {
	for _, count := range []int{1, 40} {
		b.Run(fmt.Sprint("problems=", count), func(b *testing.B) {
			dir := b.TempDir()
			journal, err := results.Save(dir, madeUpRun(gpu("Big"), problems(count), 100_000/count))
			check(b, err)
			runtime.GC()
			var path string
			for b.Loop() {
				r, err := Load(journal)
				check(b, err)
				path, err = r.SaveHTML(dir)
				check(b, err)
			}
			info, err := os.Stat(path)
			check(b, err)
			var memory runtime.MemStats
			runtime.ReadMemStats(&memory)
			b.ReportMetric(float64(info.Size())/(1<<20), "page-MiB")
			b.ReportMetric(float64(memory.Sys)/(1<<20), "memory-MiB")
		})
	}
}
