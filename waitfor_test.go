package picket

import "testing"

func TestWaitForCannotReadAttributes(t *testing.T) {
	for selector, allowed := range map[string]bool{
		`#results > li.row:nth-child(3)`:          true,
		`[data-state="ready"] [aria-busy=false]`:  true,
		`img[src], .w-\[3px\]`:                    true,
		`input[value^="made"]`:                    false,
		`input[VALUE="1234"]`:                     false,
		`p:has([data-token*=a])`:                  false,
		`meta[content $= a]`:                      false,
		`.a\\[title^=a]`:                          false,
		`[v\61lue^=a]`:                            false,
		`[data-x^/**/=a]`:                         false,
		`input[value^=a`:                          false,
		`:lang("[id='"), [value^=a], :lang("']")`: false,
	} {
		if _, err := (Request{URL: "https://example.com", WaitFor: selector}).normalized(); (err == nil) != allowed {
			t.Errorf("%s: %v", selector, err)
		}
	}
}
