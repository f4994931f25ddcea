package main

import (
	"fmt"
	"io"
	"slices"
	"testing"

	"github.com/blastune/blastune/internal/guard"
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// offered lists a command, its flags with their types and short forms, and the same of its subcommands.
func offered(c *cobra.Command) []string {
	lines := []string{c.CommandPath()}
	for _, alias := range c.Aliases {
		lines = append(lines, fmt.Sprintf("%s, also called %s", c.CommandPath(), alias))
	}
	c.InheritedFlags() // merges them into Flags
	c.Flags().VisitAll(func(f *pflag.Flag) {
		lines = append(lines, fmt.Sprintf("%s --%s %s", c.CommandPath(), f.Name, f.Value.Type()))
		if f.Shorthand != "" {
			lines = append(lines, fmt.Sprintf("%s -%s is --%s", c.CommandPath(), f.Shorthand, f.Name))
		}
	})
	for _, sub := range c.Commands() {
		lines = append(lines, offered(sub)...)
	}
	return lines
}

func TestReleasedCommandsAndFlagsRemain(t *testing.T) {
	now := offered(newRoot(io.Discard, io.Discard))
	for _, line := range guard.Baseline(t, "../../api/commands.txt") {
		if !slices.Contains(now, line) {
			t.Errorf("a release offered %q, which is gone", line)
		}
	}
}
