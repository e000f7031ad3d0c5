package main

import (
	"fmt"
	"io"
	"os"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// toUTF8 decodes what a byte order mark says that the text is, and leaves text without one as it is.
func toUTF8(text []byte) ([]byte, error) {
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), text)
	return text, err
}

func readTextUpTo(input io.Reader, limit int) ([]byte, error) {
	text, err := io.ReadAll(io.LimitReader(input, int64(limit)+1))
	if len(text) > limit {
		return nil, fmt.Errorf("the input is over the limit of %d KiB", limit>>10)
	}
	if err != nil {
		return nil, err
	}
	return toUTF8(text)
}

func readTextFile(path string) ([]byte, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	return toUTF8(data)
}
