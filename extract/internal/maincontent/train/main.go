// Command train fits the main-content model and reports its word F1.
//
//	go run ./extract/internal/maincontent/train [-validate] PAGES.jsonl.gz...
//
// Each file has a JSON object on each line, with an id, a
// type, the page's html and its main text. The same data gives the same model.
package main

import (
	"bytes"
	"errors"
	"flag"
	"fmt"
	"os"
	"slices"
)

func main() {
	output := flag.String("o", "extract/internal/maincontent/model.gob", "where to write the model")
	validate := flag.Bool("validate", false, "also cross-validate by site, which takes three times as long")
	flag.Parse()
	if err := run(flag.Args(), *output, *validate); err != nil {
		fmt.Fprintln(os.Stderr, "train:", err)
		os.Exit(1)
	}
}

func run(paths []string, output string, validate bool) error {
	var examples []*example
	for _, path := range paths {
		more, err := readExamples(path)
		if err != nil {
			return err
		}
		examples = append(examples, more...)
	}
	if !slices.ContainsFunc(examples, (*example).isAligned) {
		return errors.New("give files of pages that have their main text in their html")
	}
	model := fit(examples, chosen)
	var file bytes.Buffer
	if err := model.Write(&file); err != nil {
		return err
	}
	if err := os.WriteFile(output, file.Bytes(), 0o644); err != nil {
		return err
	}
	fmt.Println("with a perfect choice of passages:", means(examples, func(i int) float64 { return examples[i].f1(examples[i].bestChoice()) }))
	opinions := make([][]float32, len(examples))
	for i, e := range examples {
		opinions[i] = model.Opinions(e.survey)
	}
	fmt.Println("on the training pages:", report(examples, opinions))
	if validate {
		fmt.Println("cross-validated by site:", report(examples, crossValidate(examples)))
	}
	return nil
}
