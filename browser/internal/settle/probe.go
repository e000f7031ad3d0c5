package settle

import (
	"cmp"
	"context"
	"crypto/rand"
	"embed"
	"fmt"
	"strings"

	"github.com/go-rod/rod/lib/proto"

	"picket/internal/devtools"
)

//go:embed probe/*.js
var probeFiles embed.FS

// probeName is the constant that holds the probe. It is no property of the window,
// so a page cannot list it, and it is random, so a page cannot guess it.
var probeName = "_" + rand.Text()

// probeScript returns a script that makes a probe with the named parts.
func probeScript(parts ...string) string {
	source := func(part string) string {
		text, _ := probeFiles.ReadFile("probe/" + part + ".js") // embedded, so it cannot fail
		return expression(string(text))
	}
	var script strings.Builder
	fmt.Fprintf(&script, `"use strict"; const %s = %s();`, probeName, source("base"))
	for _, part := range parts {
		fmt.Fprintf(&script, "%s(%s);", source(part), probeName)
	}
	return script.String()
}

// Prepare makes a tab's later documents ready to be settled. They are not
// painted until one of them needs it.
func Prepare(ctx context.Context, tab *devtools.Tab) error {
	tab.Hide(ctx)
	if err := tab.Shrink(ctx); err != nil {
		return err
	}
	identity, err := desktopIdentity(ctx, tab)
	if err != nil {
		return err
	}
	probe := probeScript("tree", "matching", "clock", "timers", "watchers", "desktop", "unattended")
	return tab.Apply(ctx, identity, proto.PageAddScriptToEvaluateOnNewDocument{Source: probe, RunImmediately: true})
}

// WarmUp has a prepared tab compile what most reads run.
func WarmUp(ctx context.Context, tab *devtools.Tab) error {
	main := tab.Main()
	return cmp.Or(status.call(ctx, main, nil, "step", stepRequest{}), consent.call(ctx, main, nil, "answer"), scroll.call(ctx, main, nil, "next"))
}

// Attend lets the pages of a prepared tab open dialogs and windows, for a caller
// that answers them. Otherwise a page is told at once that they were refused.
func Attend(ctx context.Context, tab *devtools.Tab) error {
	return tab.Apply(ctx, proto.PageAddScriptToEvaluateOnNewDocument{Source: probeName + ".attended = true", RunImmediately: true})
}
