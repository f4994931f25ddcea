package main

import (
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/blastune/blastune/cl"
	"github.com/blastune/blastune/cmd/tune/internal/specview"
	"github.com/blastune/blastune/internal/tuning/selection"
	"github.com/blastune/blastune/kernels"
	"github.com/blastune/blastune/params"
	"github.com/blastune/blastune/spec"
)

func specCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "spec",
		Short: "Check a specification of your own kernel, and show its winner",
		Long: `A specification describes your own OpenCL kernel, in Blastune's format or in T1.
"tune run --spec FILE" tunes it.`,
		Example: "  tune spec check stencil.json\n  tune spec best stencil.json --json",
		Args:    cobra.NoArgs,
		RunE:    showHelp,
	}
	for _, sub := range []*cobra.Command{specCheckCommand(), specBestCommand(), specSourceCommand()} {
		sub.Args = cobra.ExactArgs(1)
		sub.ValidArgsFunction = cobra.FixedCompletions([]string{"json"}, cobra.ShellCompDirectiveFilterFileExt)
		completeSelection(sub)
		cmd.AddCommand(sub)
	}
	return cmd
}

func specCheckCommand() *cobra.Command {
	var asJSON, unverified bool
	cmd := &cobra.Command{
		Use:     "check FILE",
		Short:   "Count a specification's variants and report its mistakes, with no device",
		Example: "  tune spec check stencil.json",
		RunE: func(cmd *cobra.Command, args []string) error {
			s, err := spec.Load(args[0])
			if err != nil {
				return err
			}
			s.Unverified = s.Unverified || unverified
			stats, err := specview.Count(s)
			if err != nil {
				return err
			}
			if err := show(cmd, asJSON, stats); err != nil {
				return err
			}
			_, err = s.Compile()
			return err
		},
	}
	cmd.Flags().BoolVar(&unverified, "unverified", false, "accept a kernel that has no reference")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	return cmd
}

func specBestCommand() *cobra.Command {
	var (
		flags  selection.Flags
		shape  string
		asJSON bool
	)
	cmd := &cobra.Command{
		Use:     "best FILE",
		Short:   "Show the variant that an application gets: its macros and launch size",
		Example: "  tune spec best stencil.json\n  tune spec best stencil.json --device 1 --shape 4096x4096 --json",
		RunE: func(cmd *cobra.Command, args []string) error {
			k, err := loadKernel(args[0], shape)
			if err != nil {
				return err
			}
			devices, err := selectDevices(&flags)
			if err != nil {
				return err
			}
			if len(devices) != 1 {
				return usage(fmt.Errorf("--device names %d devices: name one", len(devices)))
			}
			device, err := cl.DeviceByIndex(devices[0].Index)
			if err != nil {
				return err
			}
			v, err := k.Best(device)
			if err != nil {
				return err
			}
			return show(cmd, asJSON, specview.Of(k, v))
		},
	}
	addDeviceFlag(cmd.Flags(), &flags)
	cmd.Flags().StringVar(&shape, "shape", "", "the `shape`, in place of the specification's sizes")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON, with the source")
	return cmd
}

func specSourceCommand() *cobra.Command {
	var shape, variant string
	cmd := &cobra.Command{
		Use:     "source FILE",
		Short:   "Print a variant's source and launch size",
		Example: `  tune spec source stencil.json --variant "GROUP_X=32 ROWS=4"`,
		RunE: func(cmd *cobra.Command, args []string) error {
			config, err := params.ParseConfig(variant)
			if err != nil {
				return usage(err)
			}
			k, err := loadKernel(args[0], shape)
			if err != nil {
				return err
			}
			v, err := k.Variant(config)
			if err != nil {
				return usage(err)
			}
			return specview.Of(k, v).WriteSource(cmd.OutOrStdout())
		},
	}
	cmd.Flags().StringVar(&shape, "shape", "", "the `shape`, in place of the specification's sizes")
	cmd.Flags().StringVar(&variant, "variant", "", "`parameters` that differ from the default, as NAME=VALUE")
	return cmd
}

func show[T interface{ Write(io.Writer) error }](cmd *cobra.Command, asJSON bool, value T) error {
	if asJSON {
		return printJSON(cmd, value)
	}
	return value.Write(cmd.OutOrStdout())
}

// loadKernel reads a kernel that is only looked at, and so needs no reference.
func loadKernel(path, shape string) (*spec.Kernel, error) {
	var shapes []string
	if shape != "" {
		shapes = append(shapes, shape)
	}
	loaded, err := loadKernels([]string{path}, shapes, true)
	if err != nil {
		return nil, err
	}
	return loaded[0], nil
}

// loadKernels reads each specification at each shape, or at its own if there are none.
func loadKernels(paths, shapes []string, unverified bool) (loaded []*spec.Kernel, err error) {
	for _, path := range paths {
		s, err := spec.Load(path)
		if err != nil {
			return nil, err
		}
		s.Unverified = s.Unverified || unverified
		k, err := s.Compile()
		if err != nil {
			return nil, err
		}
		if len(shapes) == 0 {
			loaded = append(loaded, k)
		}
		for _, text := range shapes {
			shape, err := kernels.ParseShape(text)
			if err != nil {
				return nil, usage(err)
			}
			at, err := k.At(shape)
			if err != nil {
				return nil, usage(err)
			}
			loaded = append(loaded, at)
		}
	}
	return loaded, nil
}
