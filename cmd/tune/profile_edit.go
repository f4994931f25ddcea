package main

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/blastune/blastune/cmd/tune/internal/profile"
	"github.com/blastune/blastune/internal/tuning/selection"
)

func profileImportCommand() *cobra.Command {
	var (
		flags   selection.Flags
		options profile.ImportOptions
		asJSON  bool
	)
	cmd := &cobra.Command{
		Use:   "import FILE...",
		Short: "Merge exported profiles into your own",
		Long: `Import merges each file into your profile of the device that it names. A profile
serves only devices of that name and platform. --adopt lets it serve one of a similar
name, or the one that --device names; its entries then count as stale.

` + whichEntryStays,
		Example:           "  tune profile import h100.json\n  tune profile import --replace profiles/*.json\n  tune profile import h100.json --adopt --device 1",
		Args:              cobra.MinimumNArgs(1),
		ValidArgsFunction: completeProfileFiles,
		RunE: func(cmd *cobra.Command, files []string) error {
			if len(flags.Device) > 0 {
				if !options.Adopt {
					return usage(errors.New("a file names its own device: --device goes with --adopt"))
				}
				device, err := selectOneDevice(&flags)
				if err != nil {
					return err
				}
				options.Device = device.Identity
			}
			imports, err := profile.Import(files, options)
			if err != nil {
				return err
			}
			for _, i := range imports {
				warnOfOtherCache(cmd, i.Path, i.OtherCache)
				printWarnings(cmd, i.Warnings)
			}
			if asJSON {
				return printJSON(cmd, imports)
			}
			return profile.WriteImports(cmd.OutOrStdout(), imports)
		},
	}
	cmd.Flags().BoolVar(&options.Replace, "replace", false, "take an imported entry even where yours is better")
	cmd.Flags().BoolVar(&options.Adopt, "adopt", false, "let another device's profile serve an installed one, as stale entries")
	cmd.Flags().StringSliceVar(&flags.Device, "device", nil, "the `device` that adopts (default: the one of a similar name)")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	completeSelection(cmd)
	return cmd
}

func profileRemoveCommand() *cobra.Command {
	var (
		flags       selection.Flags
		paths       []string
		all, asJSON bool
	)
	cmd := &cobra.Command{
		Use:   "remove [PROBLEM]...",
		Short: "Remove entries from your profiles of a device",
		Long: `Remove takes entries out of your profiles of a device, or out of the files that
--profile names. A PROBLEM selects every entry that has the parts it gives: "gemm:f16"
is all shapes and forms in f16, with their selectors. It may also name a kernel of your own.`,
		Example:           "  tune profile remove gemm:f32:512x512x512:NT\n  tune profile remove gemv stencil --device 1\n  tune profile remove --all --profile old.json",
		ValidArgsFunction: completeProblems,
		RunE: func(cmd *cobra.Command, args []string) error {
			if all == (len(args) > 0) {
				return usage(errors.New("name the problems to remove, or else give --all"))
			}
			var patterns []profile.Pattern
			for _, text := range args {
				pattern, err := profile.ParsePattern(text)
				if err != nil {
					return usage(err)
				}
				patterns = append(patterns, pattern)
			}
			if len(paths) == 0 {
				device, err := selectOneDevice(&flags)
				if err != nil {
					return err
				}
				if paths, err = profile.OwnPaths(device.Identity); err != nil {
					return err
				}
			}
			removed, err := profile.Remove(paths, patterns)
			switch {
			case len(removed) == 0:
				return err
			case asJSON:
				return errors.Join(err, printJSON(cmd, removed))
			}
			return errors.Join(err, profile.WriteRemovals(cmd.OutOrStdout(), removed))
		},
	}
	addDeviceFlag(cmd.Flags(), &flags)
	cmd.Flags().StringArrayVar(&paths, "profile", nil, "the profile's `file`, in place of a device's; may be repeated")
	cmd.Flags().BoolVar(&all, "all", false, "delete the whole profiles")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	cmd.MarkFlagsMutuallyExclusive("device", "profile")
	completeSelection(cmd)
	return cmd
}
