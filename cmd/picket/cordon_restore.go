package main

import (
	"errors"
	"io"
	"os"

	"github.com/spf13/cobra"

	"picket/cordon"
)

func cordonRestoreCommand(a *app) *cobra.Command {
	command := &cobra.Command{
		Use:     "restore --map FILE < TEXT",
		Short:   "Copy standard input to standard output, with the values put back",
		Example: "  picket cordon restore --map ticket.map < answer.txt",
		Args:    takes(0, 0),
	}
	mapPath := command.Flags().String("map", "", "the `file` that redact --map wrote")
	command.RunE = func(command *cobra.Command, _ []string) error {
		if *mapPath == "" {
			return errors.New("--map is required: name the file that `picket cordon redact --map` wrote")
		}
		if err := a.refuseIfStopped(command.Context(), "cordon.restore"); err != nil {
			return err
		}
		return restoreStream(*mapPath, command.InOrStdin(), command.OutOrStdout())
	}
	return command
}

// restoreStream writes as it reads, so a model's answer shows while it arrives.
func restoreStream(mapPath string, input io.Reader, output io.Writer) error {
	var mapping *cordon.Mapping
	var unfinished string
	buffer := make([]byte, 1<<20)
	for {
		size, readErr := input.Read(buffer)
		// In a pipeline, redact has written the file only once there is input.
		if mapping == nil {
			stored, err := os.ReadFile(mapPath)
			if err != nil {
				return err
			}
			if mapping, err = parseMappingFile(mapPath, stored); err != nil {
				return err
			}
		}
		piece := unfinished + string(buffer[:size])
		if readErr == nil {
			piece, unfinished = cordon.CutUnfinished(piece)
		}
		if _, err := io.WriteString(output, mapping.Restore(piece)); err != nil || errors.Is(readErr, io.EOF) {
			return err
		}
		if readErr != nil {
			return readErr
		}
	}
}
