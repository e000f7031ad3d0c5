package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/spf13/cobra"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"picket/cordon"
	"picket/internal/homefile"
)

func cordonCommand(a *app) *cobra.Command {
	command := &cobra.Command{
		Use:   "cordon",
		Short: "Redact personal data and secrets from text, and restore them",
		Args:  cobra.NoArgs,
		RunE:  func(command *cobra.Command, _ []string) error { return command.Help() },
	}
	command.AddCommand(redactCommand(a), restoreCommand(a), cordonServeCommand(a))
	return command
}

func addSetsFlag(command *cobra.Command) *[]string {
	return command.Flags().StringSlice("sets", []string{"pii", "pci", "secrets"}, "what to remove: any of pii, pci, secrets and phi")
}

func redactCommand(a *app) *cobra.Command {
	command := &cobra.Command{
		Use:     "redact",
		Short:   "Copy standard input to standard output, with placeholders for the values",
		Example: "  picket cordon redact --map ticket.map < ticket.txt",
		Args:    cobra.NoArgs,
	}
	setNames := addSetsFlag(command)
	mapPath := command.Flags().String("map", "", "keep the values in this `file`, adding to it if it exists")
	asJSON := command.Flags().Bool("json", false, "print the text with its tally, as JSON")
	command.RunE = func(command *cobra.Command, _ []string) error {
		sets, err := cordon.ParseSets(*setNames)
		if err != nil {
			return err
		}
		if err := a.refuseIfStopped(command.Context(), "cordon.redact"); err != nil {
			return err
		}
		text, err := readTextToRedact(command.InOrStdin())
		if err != nil {
			return err
		}
		result, err := redactInto(*mapPath, text, sets)
		if err != nil {
			return err
		}
		if *asJSON {
			encoded, err := json.Marshal(result, json.Deterministic(true))
			if err != nil {
				return err
			}
			result.Redacted = string(encoded) + "\n"
		}
		_, err = io.WriteString(command.OutOrStdout(), result.Redacted)
		return err
	}
	return command
}

func readTextToRedact(input io.Reader) (string, error) {
	var text strings.Builder
	if _, err := io.Copy(&text, io.LimitReader(input, cordon.MaxBytes+1)); err != nil {
		return "", err
	}
	// UTF-16 can pass for UTF-8, and no value in it would be found.
	if strings.Contains(text.String(), "\x00") {
		return "", errors.New("the input holds NUL bytes, so it is binary or UTF-16; convert it to UTF-8 first")
	}
	return text.String(), nil
}

// redactInto stores the mapping before the text is printed, so no value can be lost.
func redactInto(mapPath, text string, sets cordon.Sets) (result cordon.Result, err error) {
	if mapPath == "" {
		return cordon.Redact(text, sets)
	}
	err = homefile.Update(mapPath, homefile.Private, func(stored []byte) ([]byte, error) {
		mapping := new(cordon.Mapping)
		// An empty file is what mktemp makes.
		if len(stored) > 0 {
			if mapping, err = parseMappingFile(mapPath, stored); err != nil {
				return nil, err
			}
		}
		if result, err = mapping.Redact(text, sets); err != nil {
			return nil, err
		}
		return mapping.Encode()
	})
	return result, err
}

func parseMappingFile(path string, stored []byte) (*cordon.Mapping, error) {
	stored, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), stored)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	mapping, err := cordon.ParseMapping(stored)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return mapping, nil
}

func restoreCommand(a *app) *cobra.Command {
	command := &cobra.Command{
		Use:     "restore --map FILE",
		Short:   "Copy standard input to standard output, with the values put back",
		Example: "  picket cordon restore --map ticket.map < answer.txt",
		Args:    cobra.NoArgs,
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
