package main

import (
	"fmt"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/blastune/blastune/cl"
	"github.com/blastune/blastune/internal/engine"
	"github.com/blastune/blastune/internal/table"
	"github.com/blastune/blastune/kernels"
)

type listedDevice struct {
	Index int    `json:"index"`
	Type  string `json:"type"`
	kernels.Identity
	Version      string `json:"version"`
	GlobalMemory int    `json:"global_memory"`
	FP64         bool   `json:"fp64"`
	OutOfOrder   bool   `json:"out_of_order"`
}

func devicesCommand() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "devices",
		Short: "List the OpenCL devices, GPUs first",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			devices, err := listDevices()
			if err != nil {
				return err
			}
			if asJSON {
				return printJSON(cmd, devices)
			}
			rows := [][]string{{"device", "type", "name", "platform", "driver", "units", "memory", "f64"}}
			for _, d := range devices {
				rows = append(rows, []string{
					strconv.Itoa(d.Index), d.Type, d.Name, d.Platform, d.Driver, strconv.Itoa(d.ComputeUnits),
					fmt.Sprintf("%.1f GiB", float64(d.GlobalMemory)/(1<<30)), map[bool]string{true: "yes", false: "no"}[d.FP64],
				})
			}
			return table.Write(cmd.OutOrStdout(), rows)
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	return cmd
}

func listDevices() ([]listedDevice, error) {
	devices, err := cl.Devices()
	listed := make([]listedDevice, len(devices))
	for i, d := range devices {
		info := d.Info()
		listed[i] = listedDevice{
			Index: i, Type: info.Type.String(), Identity: engine.Describe(d).Identity, Version: info.Version,
			GlobalMemory: info.GlobalMemSize, FP64: info.FP64, OutOfOrder: info.QueueProperties&cl.OutOfOrder != 0,
		}
	}
	return listed, err
}
