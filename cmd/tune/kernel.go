package main

import (
	"cmp"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/blastune/blastune/cmd/tune/internal/kernel"
	"github.com/blastune/blastune/cmd/tune/internal/profile"
	"github.com/blastune/blastune/internal/fsutil/home"
	"github.com/blastune/blastune/internal/tuning/selection"
	"github.com/blastune/blastune/kernels"
	"github.com/blastune/blastune/measure"
	"github.com/blastune/blastune/profiles"
)

type kernelFlags struct {
	selection.Flags
	variant         string
	skew            int
	specs, profiles []string
	verify, asJSON  bool
	options         measure.Options
}

func kernelCommand() *cobra.Command {
	var flags kernelFlags
	cmd := &cobra.Command{
		Use:   "kernel [PROBLEM]",
		Short: "Print a variant's source and launch plan, or verify and time it",
		Long: `Kernel prints the launch plan and the OpenCL source of the variant that an
application would get for one problem, or of the one that --variant describes.

With --run it puts the variant through all that a winner must pass, in a worker
process, and times it. That reproduces a failure in a report; the exit status is
then 1. With --spec, PROBLEM is the kernel's name.`,
		Example: `  tune kernel gemm:f32:1024x1024x1024 > gemm.cl
  tune kernel axpy:f32:1000000 --variant "map Unroll=4" --run
  tune kernel --spec stencil.json --variant "ROWS=4" --run`,
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE:              flags.run,
	}
	set := cmd.Flags()
	addProblemFlags(set, &flags.Flags)
	registerProfileFiles(cmd, &flags.profiles)
	set.StringVar(&flags.variant, "variant", "", "a family, and `parameters` as NAME=VALUE; those left out keep their present values")
	set.IntVar(&flags.skew, "skew", 0, "`diagonals` of a gbmv over the main one, less those under it")
	set.StringArrayVar(&flags.specs, "spec", nil, "the specification `file` of your own kernel")
	set.BoolVar(&flags.verify, "run", false, "verify and time the variant")
	set.BoolVar(&flags.options.Cold, "cold", false, "with --run, empty the caches before each timing")
	set.BoolVar(&flags.options.OutOfOrder, "out-of-order", false, "with --run, use an out-of-order queue")
	set.DurationVar(&flags.options.Timeout, "timeout", 0, "with --run, the `time` that one launch may take (default: by the problem's size)")
	set.BoolVar(&flags.asJSON, "json", false, "print JSON")
	completeSelection(cmd)
	completeWords(cmd, "variant")
	cobra.CheckErr(cmd.MarkFlagFilename("spec", "json"))
	return cmd
}

func (f *kernelFlags) run(cmd *cobra.Command, args []string) error {
	choice, err := kernel.ParseChoice(f.variant)
	if err != nil {
		return usage(err)
	}
	devices, err := selectDevices(&f.Flags)
	if err != nil {
		return err
	}
	if len(devices) != 1 {
		return usage(fmt.Errorf("--device names %d devices: name one", len(devices)))
	}
	var subject kernel.Subject
	err = profile.With(devices[0].Index, f.profiles, func(d *profile.Device) (err error) {
		f.options.Device, f.options.Choose = devices[0].Index, d.Set.Variants
		subject, err = f.resolve(d.Device(), d.Set, args, choice)
		return err
	})
	switch {
	case err != nil:
		return err
	case f.verify:
		return f.measure(cmd, subject)
	case f.asJSON:
		return printJSON(cmd, subject.Listing)
	}
	_, err = io.WriteString(cmd.OutOrStdout(), subject.Text())
	return err
}

func (f *kernelFlags) resolve(d kernels.Device, known *profiles.Set, args []string, choice kernel.Choice) (kernel.Subject, error) {
	if len(f.specs) > 0 {
		loaded, err := loadKernels(f.specs, f.Shapes, true)
		if err != nil {
			return kernel.Subject{}, err
		}
		return kernel.Kernel(d, known, loaded, cmp.Or(args...), choice)
	}
	problems, err := f.Expand(args, d, selection.Defaults{Precisions: []kernels.Precision{kernels.F32}})
	if err == nil && len(problems) != 1 {
		err = fmt.Errorf("this names %d problems: name one with its shape, as in gemm:f32:512x512x512", len(problems))
	}
	if err != nil {
		return kernel.Subject{}, usage(err)
	}
	problems[0].Skew = cmp.Or(problems[0].Skew, f.skew)
	return kernel.Routine(d, known, problems[0], choice)
}

func (f *kernelFlags) measure(cmd *cobra.Command, subject kernel.Subject) error {
	f.options.CacheDir, _ = home.Cache() // without one, the session uses a temporary folder
	session, err := measure.Open(cmd.Context(), f.options)
	if err != nil {
		return err
	}
	defer session.Close()
	verdict, err := subject.Run(cmd.Context(), session)
	if err != nil {
		return err
	}
	return cmp.Or(show(cmd, f.asJSON, verdict), verdict.Err())
}
