package main

import (
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/blastune/blastune/internal/dtype"
	"github.com/blastune/blastune/internal/tuning/selection"
	"github.com/blastune/blastune/kernels"
)

// completeSelection adds shell completion to those of selection's flags that cmd has.
func completeSelection(cmd *cobra.Command) {
	completeList(cmd, "op", routineWords)
	completeWords(cmd, "precision", append(dtype.Names(), "all")...)
	completeWords(cmd, "trans", "NN", "NT", "TN", "TT", "all")
	completeWords(cmd, "math", kernels.Strict.String(), kernels.SplitTF32.String(), kernels.SplitF16.String())
	completeList(cmd, "device", func() []string {
		words := []string{"all"}
		devices, _ := listDevices() // without a driver there is nothing more to offer
		for _, d := range devices {
			words = append(words, cobra.CompletionWithDesc(strconv.Itoa(d.Index), d.Name))
		}
		return words
	})
}

func routineWords() []string {
	words := []string{"level1", "level2", "level3", "all"}
	for _, op := range kernels.Ops() {
		words = append(words, string(op))
	}
	return words
}

// completeProblems offers the words that a PROBLEM can start with.
func completeProblems(_ *cobra.Command, _ []string, typed string) ([]string, cobra.ShellCompDirective) {
	return offers(append(routineWords(), selection.Headline), typed)
}

// completeWords offers fixed words for a flag, if cmd has it.
func completeWords(cmd *cobra.Command, flag string, words ...string) {
	completeList(cmd, flag, func() []string { return words })
}

func completeList(cmd *cobra.Command, flag string, words func() []string) {
	// The only errors are a flag that is missing and one that has a completion.
	_ = cmd.RegisterFlagCompletionFunc(flag, func(_ *cobra.Command, _ []string, typed string) ([]string, cobra.ShellCompDirective) {
		return offers(words(), typed)
	})
}

// offers completes the last item of a list with commas.
func offers(words []string, typed string) (list []string, _ cobra.ShellCompDirective) {
	for _, word := range words {
		if offer := typed[:strings.LastIndex(typed, ",")+1] + word; strings.HasPrefix(offer, typed) {
			list = append(list, offer)
		}
	}
	return list, cobra.ShellCompDirectiveNoFileComp
}
