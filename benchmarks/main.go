// Benchmarks measures Picket beside its peers and prints Markdown tables. Start
// it with benchmarks/run, which installs the peers and closes the network.
//
// Arguments name the parts to run: live, static, start, throughput, leaks, tools, documents, books, acting, soak.
// With none, all run.
package main

import (
	"context"
	"fmt"
	"log"
	"math"
	"os"
	"slices"
	"strings"
	"sync"
	"time"
)

// scratch is the folder that holds the peers' files until the run ends.
var scratch = sync.OnceValue(func() string { return must(os.MkdirTemp("", "picket-benchmarks-")) })

func main() {
	log.SetFlags(0)
	defer os.RemoveAll(scratch())
	served := must(serveSites())
	for _, part := range []struct {
		name string
		run  func(context.Context, *web)
	}{
		{"live", live}, {"static", static}, {"start", start}, {"throughput", throughput}, {"leaks", leaks}, {"tools", tools},
		{"documents", documents}, {"books", books},
		{"acting", acting}, {"soak", soak},
	} {
		if len(os.Args) == 1 || slices.Contains(os.Args[1:], part.name) {
			part.run(context.Background(), served)
		}
	}
}

// must ends the run on an error: a figure from a failed call would mislead.
func must[T any](value T, err error) T {
	check(err)
	return value
}

func check(err error) {
	if err != nil {
		log.Panic(err)
	}
}

func table(title string, columns ...string) {
	fmt.Printf("\n%s\n\n", title)
	row(columns...)
	fmt.Println("|" + strings.Repeat("---|", len(columns)))
}

func row(cells ...string) { fmt.Println("| " + strings.Join(cells, " | ") + " |") }

func timed(work func()) time.Duration {
	begin := time.Now()
	work()
	return time.Since(begin)
}

func median(times []time.Duration) time.Duration {
	return slices.Sorted(slices.Values(times))[len(times)/2]
}

// medianOf times work that many times, after one run to warm up.
func medianOf(rounds int, work func()) time.Duration {
	work()
	times := make([]time.Duration, rounds)
	for i := range times {
		times[i] = timed(work)
	}
	return median(times)
}

func geometricMean(ratios []float64) float64 {
	sum := 0.0
	for _, ratio := range ratios {
		sum += math.Log(ratio)
	}
	return math.Exp(sum / float64(len(ratios)))
}

func milliseconds(d time.Duration) string {
	ms := float64(d) / float64(time.Millisecond)
	if ms < 10 {
		return fmt.Sprintf("%.2g", ms)
	}
	return fmt.Sprintf("%.0f", ms)
}
