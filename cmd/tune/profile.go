package main

import (
	"errors"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/blastune/blastune/cmd/tune/internal/profile"
	"github.com/blastune/blastune/internal/text/table"
	"github.com/blastune/blastune/internal/tuning/selection"
)

// whichEntryStays describes [profiles.Profile.Offer] in the commands' help.
const whichEntryStays = `Of two entries for one problem, a verified one stays, then one tuned with this
version's kernel, then the faster. Times taken with warm and with cold caches are
not compared: the stored entry stays.`

func profileCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "profile",
		Short:   "List, show, explain, export, import and remove profiles",
		Example: "  tune profile list\n  tune profile explain --op gemm --shape 500x500x500",
		Args:    cobra.NoArgs,
		RunE:    showHelp,
	}
	cmd.AddCommand(profileListCommand(), profileShowCommand(), profileExplainCommand(), profileExportCommand(), profileImportCommand(), profileRemoveCommand())
	return cmd
}

func profileListCommand() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:     "list",
		Short:   "List the profiles in lookup order, with the devices that they serve",
		Example: "  tune profile list\n  tune profile list --json",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			summaries, warnings, err := profile.List()
			if err != nil {
				return err
			}
			warnOfProfiles(cmd, warnings)
			if asJSON {
				return printJSON(cmd, summaries)
			}
			return profile.WriteList(cmd.OutOrStdout(), summaries)
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	return cmd
}

func profileShowCommand() *cobra.Command {
	var (
		flags  selection.Flags
		asJSON bool
	)
	cmd := &cobra.Command{
		Use:               "show [FILE]",
		Short:             "Show the entries of a device's profiles, or of one file",
		Example:           "  tune profile show --device 0\n  tune profile show h100.json --json",
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: completeProfileFiles,
		RunE: func(cmd *cobra.Command, files []string) error {
			shown, err := showProfiles(cmd, &flags, files)
			if err != nil {
				return err
			}
			if len(shown) == 0 && !asJSON {
				fmt.Fprintln(cmd.OutOrStdout(), `No profile serves the device, so it runs on defaults. "tune run" makes one.`)
			}
			return printSections(cmd, asJSON, shown)
		},
	}
	addDeviceFlag(cmd.Flags(), &flags)
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	completeSelection(cmd)
	return cmd
}

func showProfiles(cmd *cobra.Command, flags *selection.Flags, files []string) ([]profile.Contents, error) {
	if len(files) > 0 {
		if len(flags.Device) > 0 {
			return nil, usage(errors.New("a file names its own device: give FILE or --device"))
		}
		contents, err := profile.ShowFile(files[0])
		return []profile.Contents{contents}, err
	}
	shown := []profile.Contents{}
	err := onDevices(cmd, flags, nil, func(d *profile.Device) error {
		shown = append(shown, d.Show()...)
		return nil
	})
	return shown, err
}

func profileExplainCommand() *cobra.Command {
	var (
		flags  selection.Flags
		files  []string
		asJSON bool
	)
	cmd := &cobra.Command{
		Use:               "explain [PROBLEM]...",
		Short:             "Say which entry serves a call, from where, and why",
		Example:           "  tune profile explain --op gemm --precision f32 --shape 500x500x500 --trans NT\n  tune profile explain dot:f64:1000000",
		ValidArgsFunction: completeProblems,
		RunE: func(cmd *cobra.Command, specs []string) error {
			if len(specs)+len(flags.Ops) == 0 {
				return usage(errors.New("name the call: give --op, or a problem such as gemm:f32:512x512x512"))
			}
			var explanations []profile.Explanation
			err := onDevices(cmd, &flags, files, func(d *profile.Device) error {
				problems, err := flags.Expand(specs, d.Device(), selection.Tuning)
				for _, p := range problems {
					e, err := d.Explain(p)
					if err != nil {
						return err
					}
					explanations = append(explanations, e)
				}
				return usage(err)
			})
			if err != nil {
				return err
			}
			return printSections(cmd, asJSON, explanations)
		},
	}
	addProblemFlags(cmd.Flags(), &flags)
	registerProfileFiles(cmd, &files)
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	completeSelection(cmd)
	return cmd
}

func profileExportCommand() *cobra.Command {
	var (
		flags selection.Flags
		out   string
	)
	cmd := &cobra.Command{
		Use:     "export",
		Short:   "Write your profile of a device, for another machine or to embed in a program",
		Example: "  tune profile export --device 0 --out profiles/h100.json\n  tune profile export > tuned.json",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			device, err := selectOneDevice(&flags)
			if err != nil {
				return err
			}
			p, err := profile.Own(device.Identity)
			if err != nil {
				return err
			}
			if out == "" {
				return p.Write(cmd.OutOrStdout())
			}
			return profile.Export(p, out)
		},
	}
	addDeviceFlag(cmd.Flags(), &flags)
	cmd.Flags().StringVar(&out, "out", "", "the `file` to write or to add to (default: standard output)")
	cobra.CheckErr(cmd.MarkFlagFilename("out", "json"))
	completeSelection(cmd)
	return cmd
}

// selectOneDevice resolves --device for a command that works on one device's profile.
func selectOneDevice(flags *selection.Flags) (selection.Device, error) {
	devices, err := selectDevices(flags)
	if err != nil {
		return selection.Device{}, err
	}
	if len(devices) > 1 {
		return selection.Device{}, usage(fmt.Errorf("a profile is for one device, and --device names %d: name one", len(devices)))
	}
	return devices[0], nil
}

// onDevices opens each device that --device names, with its profiles.
func onDevices(cmd *cobra.Command, flags *selection.Flags, files []string, use func(*profile.Device) error) error {
	devices, err := selectDevices(flags)
	for i := 0; i < len(devices) && err == nil; i++ {
		err = profile.With(devices[i].Index, files, func(d *profile.Device) error {
			warnOfProfiles(cmd, d.Set.Warnings)
			return use(d)
		})
	}
	return err
}

func registerProfileFiles(cmd *cobra.Command, files *[]string) {
	cmd.Flags().StringArrayVar(files, "profile", nil, "a profile's `file` or folder to search first, as a program would pass it")
	cobra.CheckErr(cmd.MarkFlagFilename("profile", "json"))
}

func completeProfileFiles(*cobra.Command, []string, string) ([]string, cobra.ShellCompDirective) {
	return []string{"json"}, cobra.ShellCompDirectiveFilterFileExt
}

func warnOfProfiles(cmd *cobra.Command, warnings []error) {
	for _, warning := range warnings {
		fmt.Fprintf(cmd.ErrOrStderr(), "warning: %s\n", table.Plain(warning.Error()))
	}
}

func warnOfOtherCache(cmd *cobra.Command, path string, count int) {
	if count > 0 {
		printWarnings(cmd, []string{fmt.Sprintf(
			`%s keeps %d of its entries because the new ones were timed in another cache mode: "tune profile import --replace" takes the new ones`,
			path, count)})
	}
}

// printSections prints a JSON array, or the sections with empty lines between them.
func printSections[S interface{ Write(io.Writer) error }](cmd *cobra.Command, asJSON bool, sections []S) error {
	if asJSON {
		return printJSON(cmd, sections)
	}
	for i, section := range sections {
		if i > 0 {
			fmt.Fprintln(cmd.OutOrStdout())
		}
		if err := section.Write(cmd.OutOrStdout()); err != nil {
			return err
		}
	}
	return nil
}
