package main

import (
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/blastune/blastune/kernels"
)

// completeSelection adds shell completion to those of selection's flags that cmd has.
func completeSelection(cmd *cobra.Command) {
	ops := []string{"level1", "level2", "level3", "all"}
	for _, op := range kernels.Ops() {
		ops = append(ops, string(op))
	}
	completeWords(cmd, "op", ops...)
	completeWords(cmd, "precision", "f16", "f32", "f64", "c64", "c128", "all")
	completeWords(cmd, "trans", "NN", "NT", "TN", "TT", "all")
	completeWords(cmd, "math", kernels.Strict.String(), kernels.SplitTF32.String())
	completeWords(cmd, "shape")
	completeWords(cmd, "batch")
	completeList(cmd, "device", func() []string {
		words := []string{"all"}
		devices, _ := listDevices() // without a driver there is nothing more to offer
		for _, d := range devices {
			words = append(words, cobra.CompletionWithDesc(strconv.Itoa(d.Index), d.Name))
		}
		return words
	})
}

// completeWords offers fixed words for a flag, if cmd has it.
func completeWords(cmd *cobra.Command, flag string, words ...string) {
	completeList(cmd, flag, func() []string { return words })
}

// completeList completes the last item of a list with commas.
func completeList(cmd *cobra.Command, flag string, words func() []string) {
	// The only errors are a flag that is missing and one that has a completion.
	_ = cmd.RegisterFlagCompletionFunc(flag, func(_ *cobra.Command, _ []string, typed string) ([]string, cobra.ShellCompDirective) {
		var offers []string
		for _, word := range words() {
			if offer := typed[:strings.LastIndex(typed, ",")+1] + word; strings.HasPrefix(offer, typed) {
				offers = append(offers, offer)
			}
		}
		return offers, cobra.ShellCompDirectiveNoFileComp
	})
}
