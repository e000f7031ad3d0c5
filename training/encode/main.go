// Command encode prepares training text exactly as the detector will see it.
// It reads one JSON string per line and writes one JSON value per line: the
// text's windows of tokens or, when given no vocabulary file, the folded text.
package main

import (
	"bufio"
	"encoding/json"
	"errors"
	"io"
	"log"
	"os"

	"picket/internal/detect/tensor"
	"picket/internal/detect/token"
	"picket/internal/fold"
)

func main() {
	convert := func(folded string) any { return folded }
	if len(os.Args) > 1 {
		vocabulary, err := readVocabulary(os.Args[1])
		if err != nil {
			log.Fatal(err)
		}
		convert = func(folded string) any { return windows(vocabulary, folded) }
	}
	if err := convertLines(os.Stdin, os.Stdout, convert); err != nil {
		log.Fatal(err)
	}
}

func readVocabulary(path string) (*token.Vocabulary, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	file, err := tensor.Open(data)
	if err != nil {
		return nil, err
	}
	vocabulary := token.LoadVocabulary(file)
	return vocabulary, file.Err()
}

func windows(vocabulary *token.Vocabulary, folded string) [][]token.ID {
	var stream token.Stream
	all := [][]token.ID{}
	for window := range stream.Windows(stream.Append(vocabulary, folded)) {
		all = append(all, stream.Tokens(window))
	}
	return all
}

func convertLines(in io.Reader, out io.Writer, convert func(folded string) any) error {
	buffered := bufio.NewWriter(out)
	decoder, encoder := json.NewDecoder(in), json.NewEncoder(buffered)
	for {
		var text string
		if err := decoder.Decode(&text); errors.Is(err, io.EOF) {
			return buffered.Flush()
		} else if err != nil {
			return err
		}
		if err := encoder.Encode(convert(fold.ForMatching(text))); err != nil {
			return err
		}
	}
}
