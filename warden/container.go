package warden

import (
	"strings"

	"picket/warden/internal/shell"
)

// container judges what a container is given of the host.
func (in *inspection) container(c call) shell.Value {
	output := c.passThrough()
	for _, mount := range shell.Parse(c.args, "-v --volume --mount").Values("-v --volume --mount") {
		source, _, isMount := strings.Cut(mount.Text, ":")
		for field := range strings.SplitSeq(mount.Text, ",") {
			if key, value, _ := strings.Cut(field, "="); key == "source" || key == "src" {
				source, isMount = value, true
			}
		}
		p := in.locate(mount.WithText(source))
		if isMount && in.folders.inPicket(p) {
			in.note(changesPicket)
		}
		if isMount && (in.isVital(p) || in.holdsCredentials(p) || strings.HasSuffix(source, ".sock")) {
			in.note(escapesSandbox)
		}
	}
	return output
}
