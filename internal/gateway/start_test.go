package gateway_test

import (
	"testing"

	"picket/canon"
)

func TestASlowServerJoinsLater(t *testing.T) {
	t.Parallel()
	slow := newFake(t)
	slow.write(t, "hold", "yes")
	c := serve(t, configFor(t, t.TempDir(), slow.launch("slow"), newFake(t).launch("quick")), withHandshake, nil)
	if !c.lists("quick__echo") || c.lists("slow__echo") {
		t.Fatalf("lists %v", c.toolNames())
	}
	slow.write(t, "hold", "")
	eventually(t, "the slow server is listed", func() bool { return c.lists("slow__echo") })
}

func TestAToolThatTheConfigSwitchesOffIsNeitherListedNorCalled(t *testing.T) {
	t.Parallel()
	f := newFake(t)
	launch := f.launch("fake")
	manifest, err := canon.Parse([]byte(asJSON(map[string]any{"mcpServers": map[string]any{"fake": map[string]any{
		"command": launch.Command, "args": launch.Args, "env": launch.Env, "excludeTools": []string{"echo"},
	}}})))
	must(t, err)
	c := serve(t, configFor(t, t.TempDir(), manifest.Launches...), withHandshake, nil)
	c.refusal("fake__echo", `{}`, "not found")
	if c.lists("fake__echo") || !c.lists("fake__get_reply") || f.logged("echo") > 0 {
		t.Errorf("lists %v", c.toolNames())
	}
}
