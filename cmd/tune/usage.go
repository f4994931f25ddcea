package main

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// addBuiltIns adds cobra's own commands, which would otherwise accept any argument.
func addBuiltIns(root *cobra.Command) {
	root.InitDefaultVersionFlag()
	root.InitDefaultCompletionCmd()
	root.InitDefaultHelpCmd()
	for _, cmd := range root.Commands() {
		switch cmd.Name() {
		case "completion":
			cmd.Example, cmd.RunE = "  source <(tune completion bash)\n  tune completion zsh --help", showHelp
		case "help":
			cmd.Example, cmd.Args = "  tune help run\n  tune help profile show", knownTopic
		}
	}
}

func showHelp(cmd *cobra.Command, _ []string) error { return cmd.Help() }

func knownTopic(help *cobra.Command, words []string) error {
	cmd, rest, err := help.Root().Find(words)
	if err == nil {
		err = cobra.NoArgs(cmd, rest)
	}
	return err
}

// configureCommand gives cmd and its subcommands the same help, completion and usage errors.
func configureCommand(cmd *cobra.Command) {
	cmd.InitDefaultHelpFlag()
	cmd.Flags().VisitAll(func(f *pflag.Flag) {
		if f.Value.Type() == "bool" {
			f.Value = plainSwitch{f.Value}
		} else if value, _ := pflag.UnquoteUsage(f); !slices.Contains([]string{"file", "folder", "path"}, value) {
			completeWords(cmd, f.Name)
		}
	})
	if !strings.Contains(cmd.Use, " ") {
		cmd.ValidArgsFunction = cobra.NoFileCompletions
	}
	if accepts := cmd.Args; accepts != nil && !cmd.HasSubCommands() && cmd.Name() != "help" {
		cmd.Args = func(cmd *cobra.Command, args []string) error {
			if accepts(cmd, args) != nil {
				return fmt.Errorf("wrong number of arguments (%d): write %s", len(args), cmd.UseLine())
			}
			return nil
		}
	}
	for _, sub := range cmd.Commands() {
		configureCommand(sub)
	}
}

// plainSwitch keeps pflag from listing a flag as --json[=true|false].
type plainSwitch struct{ pflag.Value }

// mayBeBlank lists the flags that hold any number of words.
var mayBeBlank = []string{"only", "space", "variant"}

// refuseBlanks keeps a script's unset variable from standing for the default, which
// could tune the wrong device for minutes.
func refuseBlanks(cmd *cobra.Command, args []string) (err error) {
	blank := func(text string) bool { return strings.TrimSpace(text) == "" }
	if cmd.Name() != cobra.ShellCompRequestCmd && slices.ContainsFunc(args, blank) {
		return errors.New("an argument is empty: fill it in, or leave it out")
	}
	cmd.Flags().Visit(func(f *pflag.Flag) {
		values := []string{f.Value.String()}
		if list, ok := f.Value.(pflag.SliceValue); ok {
			values = list.GetSlice()
		}
		if (len(values) == 0 || slices.ContainsFunc(values, blank)) && !slices.Contains(mayBeBlank, f.Name) {
			err = fmt.Errorf("--%s has an empty value: fill it in, or leave the flag out", f.Name)
		}
	})
	return err
}
