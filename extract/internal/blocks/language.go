package blocks

import (
	"strings"
	"sync"

	"picket/extract/internal/shape"
	"picket/internal/page"
)

// languages are the names that a code block may be labelled with. The label comes
// from an attribute that nobody sees, so a page may only choose from this list.
var languages = sync.OnceValue(func() map[string]bool {
	const names = `ada apache applescript asm astro awk bash bat batch bibtex c c# c++ clojure cmake cmd cobol
		coffeescript console cpp crystal cs csharp css csv cuda cypher d dart diff django docker dockerfile dotenv
		ebnf elisp elixir elm erlang fish fortran fsharp gdscript gherkin glsl go golang gradle graphql groovy
		handlebars haskell hcl hlsl html http ini ipython ipython3 java javascript jinja jinja2 js json json5 jsonc
		jsonl jsx julia kotlin kt latex lean less liquid lisp llvm lua make makefile markdown matlab md mdx mermaid
		mysql nasm nginx nim nix objc objective-c objectivec ocaml pascal patch perl pgsql php plpgsql plsql
		postgresql powershell prisma prolog properties proto protobuf ps1 pwsh py pycon python python3 r racket
		razor rb regex rs rst ruby rust sass scala scheme scss sed sh shell shell-session smalltalk solidity sparql
		sql sqlite svelte svg swift tcl terraform tex tf toml ts tsql tsx twig typescript vb vba vbnet verilog
		vhdl vim vue wasm wat wgsl xml xquery xslt yaml yml zig zsh`
	set := map[string]bool{}
	for name := range strings.FieldsSeq(names) {
		set[name] = true
	}
	return set
})

// languageOf returns the language that a code block or its code element names,
// or else the one that a wrapper does.
func languageOf(block *page.Node, inherited string) string {
	for _, n := range []*page.Node{shape.Find(block, func(n *page.Node) bool { return n.Tag == "code" }), block} {
		if n == nil {
			continue
		}
		if language := namedLanguage(n); language != "" {
			return language
		}
		for name := range strings.FieldsSeq(n.Attr("lang") + " " + n.Attr("class")) {
			if language := known(strings.Trim(name, ";")); language != "" {
				return language
			}
		}
	}
	return inherited
}

// inheritedLanguage returns the language of the code within a block element.
func inheritedLanguage(n *page.Node, outer string) string {
	if language := namedLanguage(n); language != "" {
		return language
	}
	return outer
}

func namedLanguage(n *page.Node) string {
	for _, attr := range n.Attrs {
		language := ""
		switch attr.Name {
		case "data-lang", "data-language":
			language = known(attr.Value)
		case "class":
			language = languageInClasses(attr.Value)
		}
		if language != "" {
			return language
		}
	}
	return ""
}

func languageInClasses(classes string) string {
	if !strings.Contains(classes, "lang") && !strings.Contains(classes, "highlight-") && !strings.Contains(classes, "brush:") {
		return ""
	}
	for _, prefix := range [...]string{"language-", "lang-", "highlight-source-", "highlight-", "brush:"} {
		if _, rest, found := strings.Cut(classes, prefix); found {
			name, _, _ := strings.Cut(strings.TrimSpace(rest), " ")
			if language := known(strings.Trim(name, ";")); language != "" {
				return language
			}
		}
	}
	return ""
}

func known(name string) string {
	if name = strings.ToLower(name); languages()[name] {
		return name
	}
	return ""
}
