package main

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/blastune/blastune/cl"
	"github.com/blastune/blastune/internal/text/table"
	"github.com/blastune/blastune/internal/tuning/selection"
	"github.com/blastune/blastune/internal/version"
)

func init() { cobra.EnableCommandSorting = false }

// commands lists the commands in the order of the help text.
func commands() []*cobra.Command {
	return []*cobra.Command{
		devicesCommand(),
		runCommand(),
		verifyCommand(),
		reportCommand(),
		compareCommand(),
		kernelCommand(),
		exportCommand(),
		mergeCommand(),
		profileCommand(),
		warmCommand(),
		benchCommand(),
		specCommand(),
		replayCommand(),
		importCommand(),
		doctorCommand(),
	}
}

// The exit statuses.
const (
	exitDone = iota
	exitFailed
	exitUsage
)

// usageError marks a mistake in the command line.
type usageError struct{ error }

func (e usageError) Unwrap() error { return e.error }

// usage marks err, unless it is nil, as a mistake in the command line.
func usage(err error) error {
	if err == nil {
		return nil
	}
	return usageError{err}
}

func newRoot(stdout, stderr io.Writer) *cobra.Command {
	root := &cobra.Command{
		Use:           "tune",
		Short:         "Blastune finds the fastest OpenCL BLAS kernels for your device",
		Example:       "  tune devices\n  tune run --device 0",
		Version:       version.String(),
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.SetOut(stdout)
	root.SetErr(stderr)
	root.AddCommand(commands()...)
	addBuiltIns(root)
	configureCommand(root)
	return root
}

func checkUsage(cmd *cobra.Command, args []string) error {
	return cmp.Or(refuseBlanks(cmd, args), cmd.ValidateRequiredFlags(), cmd.ValidateFlagGroups())
}

// execute runs a command line and returns its exit status.
func execute(ctx context.Context, args []string, stdout, stderr io.Writer) int {
	root := newRoot(stdout, stderr)
	root.SetArgs(append([]string{}, args...))

	// Whatever cobra refuses before a command starts is wrong usage.
	started := false
	root.PersistentPreRunE = func(cmd *cobra.Command, args []string) error {
		err := checkUsage(cmd, args)
		started = err == nil
		return err
	}
	cmd, err := root.ExecuteContextC(context.WithValue(ctx, commandLineKey{}, append([]string{root.Name()}, args...)))
	switch {
	case err == nil:
		return exitDone
	case !started:
		err = usage(fmt.Errorf("%w\nSee \"%s --help\"", err, cmd.CommandPath()))
	case errors.Is(err, context.Canceled):
		err = errors.New("interrupted")
	}
	// An error may quote an argument, a file or a compiler.
	prefix := "tune: "
	for line := range strings.SplitSeq(err.Error(), "\n") {
		fmt.Fprintln(stderr, prefix+table.Plain(line))
		prefix = ""
	}
	if errors.As(err, new(usageError)) {
		return exitUsage
	}
	return exitFailed
}

type commandLineKey struct{}

// commandLine gives the words that started the command.
func commandLine(cmd *cobra.Command) []string {
	words, _ := cmd.Context().Value(commandLineKey{}).([]string)
	return words
}

// selectDevices resolves --device. "all" passes over unusable devices, and naming one is an error.
func selectDevices(flags *selection.Flags) ([]selection.Device, error) {
	devices, err := listedDevices(flags)
	if err != nil {
		return nil, err
	}
	return flags.Usable(devices)
}

// listedDevices is selectDevices that keeps the unusable ones.
func listedDevices(flags *selection.Flags) ([]selection.Device, error) {
	devices, err := flags.Devices()
	if errors.Is(err, cl.ErrNoDevice) {
		err = usage(err)
	}
	return devices, err
}

// printJSON writes a command's --json output.
func printJSON[T any](cmd *cobra.Command, value T) error {
	encoder := json.NewEncoder(cmd.OutOrStdout())
	encoder.SetIndent("", "  ")
	return encoder.Encode(value)
}
