package deploy

import (
	"regexp"
	"slices"
	"testing"

	"go.yaml.in/yaml/v3"
)

type service struct {
	Command, Networks, Ports []string
	Environment              map[string]string
	User                     string
	ReadOnly                 bool     `yaml:"read_only"`
	CapDrop                  []string `yaml:"cap_drop"`
	MemLimit                 string   `yaml:"mem_limit"`
	Healthcheck              struct{ Test []string }
}

// healthURL is the address that the service's health check asks for.
func (s service) healthURL() string { return s.Healthcheck.Test[len(s.Healthcheck.Test)-1] }

type composeFile struct {
	Services struct{ Picket, Chromium service }
	Networks map[string]struct{ Internal bool }
}

// variable stands for its default.
var variable = regexp.MustCompile(`\$\{\w+:-([^}]*)\}`)

func readCompose(t *testing.T) composeFile {
	t.Helper()
	text := variable.ReplaceAll(readFile(t, "../docker-compose.yml"), []byte("$1"))
	var file composeFile
	if err := yaml.Unmarshal(text, &file); err != nil {
		t.Fatal(err)
	}
	return file
}

func TestContainersAreConfined(t *testing.T) {
	file := readCompose(t)
	picket, chromium := file.Services.Picket, file.Services.Chromium
	for _, s := range []service{picket, chromium} {
		if s.User != "10001:10001" || !s.ReadOnly || !slices.Contains(s.CapDrop, "ALL") || s.MemLimit == "" {
			t.Errorf("%v is not confined: %+v", s.Command, s)
		}
	}
	if len(chromium.Ports) > 0 || len(chromium.Networks) != 1 || !file.Networks[chromium.Networks[0]].Internal {
		t.Errorf("Chromium has ports %v and networks %v", chromium.Ports, chromium.Networks)
	}
	if want := []string{"127.0.0.1:8080:8080", "127.0.0.1:8081:8081"}; !slices.Equal(picket.Ports, want) {
		t.Errorf("Picket is published at %v", picket.Ports)
	}
	if _, passed := chromium.Environment["PICKET_NO_SANDBOX"]; !passed {
		t.Error("Chromium cannot be given the setting that its error advises")
	}
}
