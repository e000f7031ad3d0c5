package extract

import (
	"context"
	"slices"
	"strings"

	"picket/extract/internal/maincontent"
	"picket/extract/internal/passage"
	"picket/extract/internal/shape"
	"picket/internal/page"
	"picket/internal/parallel"
	"picket/quarantine"
)

// narrow leaves out what the options do not ask for.
func (c *Content) narrow(ctx context.Context, options Options) error {
	if options.Selector != "" {
		if err := c.keepSelected(ctx, options.Selector); err != nil {
			return err
		}
	}
	root, phrase := c.root(), foldedPhrase(options.Find)
	wantsMain := options.Mode == Main && options.Selector == "" && shape.IsWebPage(root)
	clutter := parallel.Start(func() map[*page.Node]bool { return clutterIn(root, options.Mode) })
	fragment := ""
	if options.Selector == "" && phrase == "" {
		fragment = fragmentOf(options.Address)
	}
	if wantsMain || phrase != "" || fragment != "" {
		index := passage.Split(root)
		kept := slices.Repeat([]bool{true}, len(index.Passages))
		var leftOut []string
		if wantsMain {
			kept, leftOut = maincontent.Choose(index, c.safe.Title())
		}
		if phrase != "" {
			kept = c.find(index, kept, phrase)
		} else {
			c.noteLeftOut(index, kept, leftOut)
		}
		if fragment != "" {
			c.startAt(index, kept, fragment)
		}
		index.Drop(kept, clutter())
	}
	if options.Mode == Main && options.Selector == "" && !shape.IsWebPage(root) {
		c.dropRunningHeads(clutter())
	}
	if dropped := clutter(); len(dropped) > 0 {
		c.safe = c.safe.Without(ctx, dropped)
	}
	return nil
}

// dropRunningHeads leaves out what a file repeats at the top or the bottom of its pages.
func (c *Content) dropRunningHeads(dropped map[*page.Node]bool) {
	found := false
	for _, n := range c.root().Children {
		if n.Attr("role") == page.RunningHead && shape.Find(n, func(part *page.Node) bool { return part.Kind == page.Withheld }) == nil {
			dropped[n], found = true, true
		}
	}
	if found {
		c.note("Running heads and page numbers are left out. Use mode full for them.")
	}
}

func (c *Content) noteLeftOut(index *passage.Index, kept []bool, parts []string) {
	all, left := 0, 0
	for i := range index.Passages {
		for _, run := range index.Passages[i].Runs {
			size := len(strings.TrimSpace(run.Node.Text))
			all += size
			if !kept[i] {
				left += size
			}
		}
	}
	if left > 0 {
		c.note("Only the main content is shown: %d%% of the seen text is left out (%s). Use mode full for all of it.",
			max(100*left/all, 1), strings.Join(parts, ", "))
	}
}

func (c *Content) keepSelected(ctx context.Context, text string) error {
	selector, err := quarantine.ParseSelector(text)
	if err != nil {
		return err
	}
	if c.safe, err = c.safe.Select(ctx, selector); err != nil {
		return err
	}
	dropped := map[*page.Node]bool{}
	if !dropUnselected(c.root(), dropped) {
		c.note("The selector matches nothing that is seen on the page.")
		if strings.Contains(text, "[") {
			c.note("A selector can test only attributes that describe structure, such as id, class, role, data-testid and the absolute href.")
		}
	}
	c.safe = c.safe.Without(ctx, dropped)
	return nil
}

// dropUnselected reports whether anything in n is selected. It leaves list items
// in place, emptied, so that the selected ones keep their numbers.
func dropUnselected(n *page.Node, dropped map[*page.Node]bool) bool {
	if n.Selected {
		return true
	}
	holdsSelected := false
	for _, child := range n.Children {
		if dropUnselected(child, dropped) {
			holdsSelected = true
		} else if child.Tag != "li" {
			dropped[child] = true
		}
	}
	return holdsSelected
}
