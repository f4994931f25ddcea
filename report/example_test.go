package report_test

import (
	"log"
	"os"

	"github.com/blastune/blastune/kernels"
	"github.com/blastune/blastune/report"
	"github.com/blastune/blastune/results"
)

func ExampleReport_WriteCSV() {
	run := &results.Run{Trials: []results.Trial{{
		Problem: kernels.Problem{Op: kernels.Axpy, Precision: kernels.F32, Shape: kernels.N(1000)},
		Variant: kernels.Variant{Family: "map"}, Status: results.OK, Time: results.Timing{Median: 2e-6},
	}}}
	run.Device.Name = "GPU"
	if err := report.New(run).WriteCSV(os.Stdout, report.Trials); err != nil {
		log.Fatal(err)
	}
	// Output:
	// device,driver,problem,op,precision,shape,run,trial,status,seconds,low,high,samples,compile_seconds,elapsed_seconds,queue,family,parameters,message
	// GPU,,axpy f32 1000,axpy,f32,1000,,1,ok,2e-06,,,0,,,0,map,,
}
