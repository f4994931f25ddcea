package main

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/blastune/blastune/cl"
	"github.com/blastune/blastune/cmd/tune/internal/doctor"
	"github.com/blastune/blastune/internal/tuning/selection"
)

func doctorCommand() *cobra.Command {
	var flags selection.Flags
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "doctor",
		Short: "Check the drivers, devices, profiles and cache, and say what to fix",
		Long: `Doctor checks the OpenCL loader and drivers; each device's compiler, timer and noise;
the profiles; and the folders for profiles, results and the cache. It changes nothing.
It exits with 1 if a check failed. Warnings leave the status at 0.`,
		Example: "  tune doctor\n  tune doctor --device 0 --json",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			devices, err := selectDevices(&flags)
			if err != nil && !errors.Is(err, cl.ErrNoDriver) {
				return err
			}
			if !asJSON {
				return doctor.Run(cmd.Context(), devices, func(f doctor.Finding) { f.Write(cmd.OutOrStdout()) })
			}
			var findings []doctor.Finding
			err = doctor.Run(cmd.Context(), devices, func(f doctor.Finding) { findings = append(findings, f) })
			return errors.Join(err, printJSON(cmd, findings))
		},
	}
	cmd.Flags().StringSliceVar(&flags.Device, "device", []string{"all"}, "`devices`: numbers from \"tune devices\", a part of a name, or all")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	completeSelection(cmd)
	return cmd
}
