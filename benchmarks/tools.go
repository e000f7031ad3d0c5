package main

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// job is one piece of work, as a tool call and as a command.
type job struct {
	name      string
	tool      string
	arguments map[string]any
	command   []string // after "picket"; a FILE in it is a file that holds input
	input     string
}

// tools times every other tool and command, on small and large input.
func tools(ctx context.Context, w *web) {
	c := picketPeer.start(ctx)
	defer c.close()
	home := c.process.Dir
	run := func(input string, words ...string) {
		command := commandIn(home, append([]string{"picket"}, words...)...)
		command.Stdin = strings.NewReader(input)
		output, err := command.CombinedOutput()
		if status := command.ProcessState.ExitCode(); status < 0 || status > 2 { // the others are verdicts
			check(fmt.Errorf("%w: %s", err, output))
		}
	}
	run("not-a-real-key-1234", "keeper", "add", "demo", "--upstream", w.url(""), "--key-in", "file")

	table("Picket's tools and commands: median ms", "Job", "Input, kB", "MCP", "Command")
	for _, j := range jobs(w, c.page(w.url(w.samples[len(percentiles)-1].typical().path))) {
		cells := []string{j.name, fmt.Sprintf("%.1f", float64(len(j.input))/1000), "", ""}
		if j.tool != "" {
			cells[2] = milliseconds(medianOf(3*rounds, func() { c.call(j.tool, j.arguments) }))
		}
		if last := len(j.command) - 1; last >= 0 {
			if j.command[last] == "FILE" {
				j.command[last] = filepath.Join(home, "input.json")
				check(os.WriteFile(j.command[last], []byte(j.input), 0o600))
			}
			cells[3] = milliseconds(medianOf(rounds, func() { run(j.input, j.command...) }))
		}
		row(cells...)
	}
}

// jobs lists the work. Prose is the text of a long manual page.
func jobs(w *web, prose string) []job {
	var all []job
	for _, page := range []page{w.samples[0].typical(), w.samples[len(percentiles)-1].typical()} {
		url := w.url(page.path)
		all = append(all,
			job{"observe a URL", "picket_observe", map[string]any{"url": url}, []string{"observe", url}, page.html},
			job{
				"observe HTML, static", "picket_observe", map[string]any{"html": page.html, "engine": "static"},
				[]string{"observe", "--engine=static", "-"}, page.html,
			})
	}
	const step = "git status && go test ./... | tee test.log\n"
	for _, script := range []string{step, strings.Repeat(step, 1000)} {
		arguments := map[string]any{"tool": "shell", "input": map[string]string{"command": script}}
		all = append(all, job{"warden check", "warden_check", arguments, []string{"warden", "check", "-"}, script})
	}
	for _, manifest := range []string{toolList(prose, 1), toolList(prose, 200)} {
		all = append(all, job{"canon scan", "canon_scan", map[string]any{"manifest": manifest}, []string{"canon", "scan", "FILE"}, manifest})
	}
	for _, text := range []string{"Write to ada@example.com or call +44 20 7946 0958.", strings.Repeat(prose, 8)} {
		all = append(all, job{"cordon redact", "cordon_redact", map[string]any{"text": text}, []string{"cordon", "redact"}, text})
	}
	return append(all,
		job{name: "keeper lease", tool: "keeper_lease", arguments: map[string]any{"name": "demo"}},
		job{name: "keeper list", tool: "keeper_list", arguments: map[string]any{}, command: []string{"keeper", "ls"}},
		job{name: "audit verify", command: []string{"audit", "verify"}},
		job{name: "doctor", command: []string{"doctor"}},
	)
}

// toolList returns that many tools, described by passages of prose.
func toolList(prose string, count int) string {
	const descriptionWords = 40
	words := strings.Fields(prose)
	list := make([]map[string]any, count)
	for i := range list {
		from := (i + 1) * descriptionWords % (len(words) - descriptionWords)
		list[i] = map[string]any{
			"name":        fmt.Sprintf("tool_%x", i*7919),
			"description": strings.Join(words[from:from+descriptionWords], " "),
			"inputSchema": map[string]string{"type": "object"},
		}
	}
	return string(must(json.Marshal(map[string]any{"tools": list})))
}
