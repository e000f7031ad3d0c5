package deploy

import (
	"bytes"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"go.yaml.in/yaml/v3"
)

type selector struct {
	MatchLabels map[string]string `yaml:"matchLabels"`
}

type peerRule struct {
	To, From []map[string]selector
	Ports    []struct {
		Port    int
		EndPort int `yaml:"endPort"`
	}
}

// manifest has the fields that the tests read, of any kind of object.
type manifest struct {
	Kind     string
	Metadata struct{ Name string }
	Spec     struct {
		ClusterIP       string   `yaml:"clusterIP"`
		PolicyTypes     []string `yaml:"policyTypes"`
		Ingress, Egress []peerRule
		Template        struct {
			Spec struct {
				EnableServiceLinks *bool `yaml:"enableServiceLinks"`
				Containers         []struct{ Args []string }
			}
		}
	}
}

// readKustomization returns the objects by kind and name, such as "Service/picket".
func readKustomization(t *testing.T) map[string]manifest {
	t.Helper()
	var kustomization struct{ Resources []string }
	if err := yaml.Unmarshal(readFile(t, "kubernetes/kustomization.yaml"), &kustomization); err != nil {
		t.Fatal(err)
	}
	objects := map[string]manifest{}
	for _, name := range kustomization.Resources {
		decoder := yaml.NewDecoder(bytes.NewReader(readFile(t, filepath.Join("kubernetes", name))))
		for {
			var object manifest
			if err := decoder.Decode(&object); errors.Is(err, io.EOF) {
				break
			} else if err != nil {
				t.Fatal(name, err)
			}
			objects[object.Kind+"/"+object.Metadata.Name] = object
		}
	}
	return objects
}

func readFile(t *testing.T, path string) []byte {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return text
}

// With the same commands and a name that gives every browser's address, TestTopology covers both deployments.
func TestPodsRunWhatTheComposeFileRuns(t *testing.T) {
	objects, services := readKustomization(t), readCompose(t).Services
	for name, want := range map[string]service{"StatefulSet/picket": services.Picket, "Deployment/chromium": services.Chromium} {
		pod := objects[name].Spec.Template.Spec
		if got := pod.Containers[0].Args; !slices.Equal(got, want.Command) {
			t.Errorf("%s runs %q, want %q", name, got, want.Command)
		}
		if pod.EnableServiceLinks == nil || *pod.EnableServiceLinks {
			t.Errorf("%s would get PICKET_PORT, which stops Picket", name)
		}
	}
	if got := objects["Service/chromium"].Spec.ClusterIP; got != "None" {
		t.Errorf("the browsers' service has the address %q", got)
	}
}

func TestBrowserPodsReachOnlyPicketsProxies(t *testing.T) {
	policy := readKustomization(t)["NetworkPolicy/chromium"].Spec
	if !slices.Equal(policy.PolicyTypes, []string{"Ingress", "Egress"}) || len(policy.Egress) != 1 || len(policy.Ingress) != 1 {
		t.Fatalf("the policy is %+v", policy)
	}
	for _, peers := range [][]map[string]selector{policy.Egress[0].To, policy.Ingress[0].From} {
		if len(peers) != 1 || len(peers[0]) != 1 || peers[0]["podSelector"].MatchLabels["app.kubernetes.io/name"] != "picket" {
			t.Errorf("the peers are %+v", peers)
		}
	}
	if ports := policy.Egress[0].Ports; len(ports) != 1 || ports[0].Port != 32768 || ports[0].EndPort != 60999 {
		t.Errorf("the ports are %+v", ports)
	}
}
