package upstream

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
	"sync"

	"picket/canon"
)

// Variables are what a config's ${references} can name.
type Variables struct {
	Lookup func(name string) (value string, found bool)
	// Secret returns a value from the vault.
	Secret func(name string) (string, error)
}

// Expand returns launch with its references replaced. PATH is added unless the
// config sets it, since a script cannot find its interpreter without one.
func (v Variables) Expand(launch canon.Launch) (canon.Launch, error) {
	if launch.EnvFile != "" || launch.HeadersHelper != "" {
		return launch, errors.New(`"envFile" and "headersHelper" are not supported; name each value in "env" or "headers"`)
	}
	var errs []error
	expand := func(text string, secretAllowed bool) string {
		if launch.Variables == canon.BareEverywhere {
			text = v.braced(text)
		}
		expanded, err := v.expand(text, secretAllowed)
		errs = append(errs, err)
		return expanded
	}
	inValue := func(name, value string) string {
		reference := strings.TrimPrefix(value, "Bearer ")
		if launch.Variables == canon.BareInValues && (name == "PATH" || bareVariable().FindString(reference) == reference) {
			return v.braced(value)
		}
		return value
	}
	expanded := launch
	expanded.Command, expanded.Dir, expanded.URL = expand(launch.Command, false), expand(launch.Dir, false), expand(launch.URL, false)
	expanded.Args, expanded.Env, expanded.Headers = nil, map[string]string{}, map[string]string{}
	for _, arg := range launch.Args {
		expanded.Args = append(expanded.Args, expand(arg, false))
	}
	if path, found := v.Lookup("PATH"); found {
		expanded.Env["PATH"] = path
	}
	for name, value := range launch.Env {
		expanded.Env[name] = expand(inValue(name, value), true)
	}
	for name, value := range launch.Headers {
		expanded.Headers[name] = expand(inValue(name, value), false)
	}
	return expanded, errors.Join(errs...)
}

var bareVariable = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\$[A-Za-z_]\w*`) })

// braced writes each $NAME that is set as ${NAME}. Any other stays, since it may be part of a password.
func (v Variables) braced(text string) string {
	return bareVariable().ReplaceAllStringFunc(text, func(reference string) string {
		if _, found := v.Lookup(reference[1:]); found {
			return "${" + reference[1:] + "}"
		}
		return reference
	})
}

// expand replaces ${NAME}, ${NAME:-default}, ${env:NAME} and ${keeper:NAME}. A
// bare $NAME stays, and $${ stands for ${.
func (v Variables) expand(text string, secretAllowed bool) (string, error) {
	var expanded strings.Builder
	for {
		before, after, opened := strings.Cut(text, "${")
		reference, rest, closed := strings.Cut(after, "}")
		if !opened || !closed {
			return expanded.String() + text, nil
		}
		expanded.WriteString(before)
		if strings.HasSuffix(before, "$") {
			expanded.WriteString("{")
			text = after
			continue
		}
		value, err := v.resolve(reference, secretAllowed)
		if err != nil {
			return "", err
		}
		expanded.WriteString(value)
		text = rest
	}
}

func (v Variables) resolve(reference string, secretAllowed bool) (string, error) {
	if name, isSecret := strings.CutPrefix(reference, "keeper:"); isSecret {
		if !secretAllowed {
			return "", fmt.Errorf(`${%s} can stand only in "env"`, reference)
		}
		return v.Secret(name)
	}
	name, fallback, hasFallback := strings.Cut(strings.TrimPrefix(reference, "env:"), ":-")
	value, found := v.Lookup(name)
	switch {
	case value == "" && hasFallback:
		return fallback, nil
	case !found:
		return "", fmt.Errorf("${%s} has no value; set that variable, or write ${keeper:NAME}", reference)
	}
	return value, nil
}
