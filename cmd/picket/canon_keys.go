package main

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"picket/canon"
	"picket/internal/audit"
	"picket/internal/terminal"
)

func addTrustFlag(command *cobra.Command, path *string) {
	command.Flags().StringVar(path, "trust", "", "`file` of the keys whose signatures count (default trust.json in the home folder)")
}

func (a *app) trustPath(path string) string { return cmp.Or(path, filepath.Join(a.home, "trust.json")) }

// trustList lets only the default list be missing or empty: one that was asked
// for must not turn signatures off in silence.
func (a *app) trustList(path string) (canon.TrustList, error) {
	trust, err := canon.ReadTrustList(a.trustPath(path))
	switch {
	case path == "" && errors.Is(err, fs.ErrNotExist):
		return nil, nil
	case path != "" && err == nil && len(trust) == 0:
		return nil, fmt.Errorf("%s trusts no key; add one with picket canon trust", path)
	}
	return trust, err
}

func canonSignCommand(a *app) *cobra.Command {
	var lockPath, keyPath string
	command := &cobra.Command{
		Use:   "sign",
		Short: "Sign the pins that a person made",
		Args:  takes(0, 0),
		RunE: func(command *cobra.Command, _ []string) error {
			if keyPath == "" {
				keyPath = filepath.Join(a.home, "signing.key")
				if err := canon.NewSigningKey(keyPath); err != nil {
					return err
				}
			}
			key, err := canon.ReadSigningKey(keyPath)
			if err != nil {
				return err
			}
			file, count := a.lockFile(lockPath), 0
			err = file.Update(func(lock *canon.Lock) error {
				if count = lock.Sign(key); count == 0 {
					return fmt.Errorf("%s has no pin that a person made; run picket canon pin first", file.Path)
				}
				return a.trail.Record(command.Context(), audit.Entry{Tool: "canon_sign", Decision: "sign"})
			})
			if err == nil {
				fmt.Fprintf(command.OutOrStdout(), "%d signed with %s\n", count, canon.PublicKeyOf(key))
			}
			return err
		},
	}
	addLockFlag(command, &lockPath)
	command.Flags().StringVar(&keyPath, "key", "", "Ed25519 key `file` in PEM form (default signing.key in the home folder, made if missing)")
	return command
}

func canonTrustCommand(a *app) *cobra.Command {
	var path string
	var remove bool
	command := &cobra.Command{
		Use:   "trust [NAME KEY | --remove NAME]",
		Short: "List, add or remove the keys whose signatures count",
		Long: "List, add or remove the keys whose signatures count.\n\n" +
			"Once the list has a key, verify and a strict gateway ask for a trusted signature on every pin.",
		RunE: func(command *cobra.Command, args []string) error {
			stored, err := canon.ReadTrustList(a.trustPath(path))
			if err != nil && !errors.Is(err, fs.ErrNotExist) {
				return err
			}
			trust := canon.TrustList{}
			maps.Copy(trust, stored)
			switch {
			case !remove && len(args) == 0:
				for _, name := range slices.Sorted(maps.Keys(trust)) {
					fmt.Fprintln(command.OutOrStdout(), terminal.Plain(name), trust[name])
				}
				return nil
			case !remove && len(args) == 2:
				trust[args[0]] = canon.PublicKey(args[1])
			case remove && len(args) == 1 && trust[args[0]] != "":
				delete(trust, args[0])
			default:
				return errors.New("give NAME KEY to add a key, or --remove and a name that is in the list")
			}
			if err := a.trail.Record(command.Context(), audit.Entry{Tool: "canon_trust", Decision: "change"}); err != nil {
				return err
			}
			return trust.Write(a.trustPath(path))
		},
	}
	addTrustFlag(command, &path)
	command.Flags().BoolVar(&remove, "remove", false, "stop trusting the named key")
	return command
}
