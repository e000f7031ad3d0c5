package main

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"golang.org/x/term"

	"picket/keeper"
)

func stdinIsTerminal() bool { return term.IsTerminal(int(os.Stdin.Fd())) }

// askHidden reads a line from the terminal without showing it.
func askHidden(prompt string) (keeper.Value, error) {
	terminal := int(os.Stdin.Fd())
	before, err := term.MakeRaw(terminal) // Raw, so that Ctrl-C ends the prompt and the terminal is restored.
	if err != nil {
		return keeper.Value{}, err
	}
	defer func() { _ = term.Restore(terminal, before) }()
	text, err := term.NewTerminal(struct {
		io.Reader
		io.Writer
	}{os.Stdin, os.Stderr}, "").ReadPassword(prompt)
	if err != nil {
		fmt.Fprint(os.Stderr, "\r\n")
		return keeper.Value{}, errors.New("nothing was entered")
	}
	return keeper.NewValue(text), nil
}

func askNewPassphrase() (keeper.Value, error) {
	first, err := askHidden("New passphrase: ")
	if err != nil {
		return first, err
	}
	second, err := askHidden("Once more: ")
	if err == nil && (first.Reveal() != second.Reveal() || first.Reveal() == "") {
		err = errors.New("the passphrases differ, or are empty")
	}
	return first, err
}

func confirm(out io.Writer, in io.Reader, question string) bool {
	fmt.Fprint(out, question, " [y/N] ")
	return readsYes(bufio.NewReader(in))
}

func readsYes(in *bufio.Reader) bool {
	answer, _ := in.ReadString('\n') // no answer is a no
	return slices.Contains([]string{"y", "yes"}, strings.ToLower(strings.TrimSpace(answer)))
}
