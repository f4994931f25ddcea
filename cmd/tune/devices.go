package main

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/blastune/blastune/cl"
	"github.com/blastune/blastune/internal/runtime/engine"
	"github.com/blastune/blastune/internal/text/table"
	"github.com/blastune/blastune/kernels"
)

type listedDevice struct {
	Index int    `json:"index"`
	Type  string `json:"type"`
	kernels.Identity
	Version        string         `json:"version"`
	GlobalMemory   int            `json:"global_memory"`
	FP64           bool           `json:"fp64"`
	OutOfOrder     bool           `json:"out_of_order"`
	CommandBuffers commandBuffers `json:"command_buffers"`
	// Unusable says why no kernel can run on the device.
	Unusable string `json:"unusable,omitempty"`
}

type commandBuffers struct {
	cl.CommandBufferSupport
	// SyncDevices holds device numbers.
	SyncDevices []int `json:"sync_devices"`
}

func (c commandBuffers) String() string {
	if !c.Native {
		return "emulated"
	}
	words := []string{c.Revision.String()}
	for word, has := range map[string]bool{
		"multi-queue": c.MultipleQueues, "mutable": c.MutableArguments, "remap": c.RemapQueues,
		"auto-remap": c.AutomaticRemap, "universal-sync": c.UniversalSync, "device-sync": len(c.SyncDevices) > 0,
	} {
		if has {
			words = append(words, word)
		}
	}
	slices.Sort(words[1:])
	return strings.Join(words, " ")
}

func devicesCommand() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:     "devices",
		Short:   "List the OpenCL devices, GPUs first",
		Example: "  tune devices\n  tune devices --json",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			devices, err := listDevices()
			if err != nil {
				return err
			}
			if asJSON {
				return printJSON(cmd, devices)
			}
			rows := [][]string{{"device", "type", "name", "platform", "driver", "units", "memory", "f64", "command buffers"}}
			for _, d := range devices {
				rows = append(rows, []string{
					strconv.Itoa(d.Index), d.Type, d.Name, d.Platform, d.Driver, strconv.Itoa(d.ComputeUnits),
					fmt.Sprintf("%.1f GiB", float64(d.GlobalMemory)/(1<<30)), map[bool]string{true: "yes", false: "no"}[d.FP64],
					d.CommandBuffers.String(),
				})
			}
			if err := table.Write(cmd.OutOrStdout(), rows); err != nil {
				return err
			}
			for _, d := range devices {
				if d.Unusable != "" {
					fmt.Fprintf(cmd.OutOrStdout(), "Device %d is unusable: %s.\n", d.Index, d.Unusable)
				}
			}
			return nil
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
			CommandBuffers: commandBuffers{d.CommandBuffers(), []int{}}, Unusable: engine.Unusable(info),
		}
		c := &listed[i].CommandBuffers
		for _, peer := range c.CommandBufferSupport.SyncDevices {
			c.SyncDevices = append(c.SyncDevices, slices.IndexFunc(devices, func(d *cl.Device) bool { return d.Handle() == peer.Handle() }))
		}
	}
	return listed, err
}
