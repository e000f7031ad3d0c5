package main

import (
	"errors"
	"io"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/spf13/cobra"

	"picket/cordon"
	"picket/internal/homefile"
)

func cordonRedactCommand(a *app) *cobra.Command {
	command := &cobra.Command{
		Use:     "redact < TEXT",
		Short:   "Copy standard input to standard output, with placeholders for the values",
		Example: "  picket cordon redact --map ticket.map < ticket.txt",
		Args:    takes(0, 0),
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
