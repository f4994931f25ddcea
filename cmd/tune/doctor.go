package main

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/blastune/blastune/cl"
	"github.com/blastune/blastune/cmd/tune/internal/doctor"
	"github.com/blastune/blastune/internal/tuning/selection"
)

type doctorFlags struct {
	selection.Flags
	bundle string
	asJSON bool
}

func doctorCommand() *cobra.Command {
	var flags doctorFlags
	cmd := &cobra.Command{
		Use:   "doctor [--bundle FILE [PROBLEM]...]",
		Short: "Check the drivers, devices, profiles and cache, and say what to fix",
		Long: `Doctor checks the OpenCL loader and drivers; each device's compiler, timer and noise;
the profiles; and the folders for profiles, results and the cache. It changes nothing.
It exits with 1 if a check failed. Warnings leave the status at 0.

With --bundle it also tries the default kernel of every routine, or of the problems that
are named, and writes a JSON file to attach to a bug report: each device's description,
the checks, and the source and build log of each kernel that failed. The file holds none
of your paths, profiles or data.`,
		Example:           "  tune doctor\n  tune doctor --device 0 --json\n  tune doctor --device 0 --bundle report.json",
		ValidArgsFunction: completeProblems,
		RunE:              flags.run,
	}
	cmd.Flags().StringSliceVar(&flags.Device, "device", []string{"all"}, "`devices`: numbers from \"tune devices\", a part of a name, or all")
	cmd.Flags().StringVar(&flags.bundle, "bundle", "", "write what a maintainer needs to know of the devices to this `file`")
	cmd.Flags().BoolVar(&flags.asJSON, "json", false, "print JSON")
	completeSelection(cmd)
	return cmd
}

func (f *doctorFlags) run(cmd *cobra.Command, specs []string) error {
	if len(specs) > 0 && f.bundle == "" {
		return usage(errors.New("problems are checked only for a bundle: add --bundle FILE, or use \"tune verify\""))
	}
	devices, err := listedDevices(&f.Flags)
	if err != nil && !errors.Is(err, cl.ErrNoDriver) {
		return err
	}
	for _, d := range devices {
		if _, err := doctor.BundleProblems(d.Device, specs); err != nil {
			return usage(err)
		}
	}
	var findings []doctor.Finding
	err = doctor.Run(cmd.Context(), devices, func(finding doctor.Finding) {
		if findings = append(findings, finding); !f.asJSON {
			finding.Write(cmd.OutOrStdout())
		}
	})
	if f.asJSON {
		err = errors.Join(err, printJSON(cmd, findings))
	}
	if f.bundle == "" || cmd.Context().Err() != nil {
		return err
	}
	return errors.Join(err, doctor.WriteBundle(cmd.Context(), f.bundle, devices, specs, findings, cmd.ErrOrStderr()))
}
