package picket

import (
	"errors"
	"regexp"
	"strings"
)

const maxWaitForLength = 300

// harmlessInWaitFor matches an escaped character, a test that an attribute is there, and a test of
// the whole value of one that names a part or a state. No match has a bracket inside, so none can hide another.
var harmlessInWaitFor = regexp.MustCompile(`(?i)\\.|\[\s*[\w-]+\s*\]|` +
	`\[\s*(id|class|role|type|name|aria-(busy|expanded|hidden|selected|checked|disabled|live)|data-[\w-]+)\s*=[^\[\]\\]*\]`)

// checkWaitFor refuses a selector that could read the page. It is matched in the live page, before
// screening, so whether input[value^="a"] matches would spell out a secret or unseen text letter by letter.
func checkWaitFor(selector string) error {
	if len(selector) > maxWaitForLength {
		return errors.New("wait_for is too long: name one element by its tag, id or class")
	}
	if strings.Contains(harmlessInWaitFor.ReplaceAllString(selector, ""), "[") {
		return errors.New("wait_for cannot test part of an attribute, or one that holds text; " +
			"use a tag, id or class, [attribute], or = on role, type, name, data-* or an ARIA state")
	}
	return nil
}
