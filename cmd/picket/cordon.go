package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"picket/cordon"
)

func cordonCommand(a *app) *cobra.Command {
	return commandGroup("cordon", "Redact personal data and secrets from text, and restore them",
		cordonRedactCommand(a), cordonRestoreCommand(a), cordonServeCommand(a))
}

func addSetsFlag(command *cobra.Command) *[]string {
	return command.Flags().StringSlice("sets", []string{"pii", "pci", "secrets"}, "what to remove: any of pii, pci, secrets and phi")
}

func parseMappingFile(path string, stored []byte) (*cordon.Mapping, error) {
	stored, err := toUTF8(stored)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	mapping, err := cordon.ParseMapping(stored)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return mapping, nil
}
