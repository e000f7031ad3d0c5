package presence

import (
	"os"
	"slices"
	"testing"
)

func TestOnlyWhatARunningProcessHoldsIsListed(t *testing.T) {
	home := t.TempDir()
	var all []*Announcement[uint16]
	for port := range uint16(3) {
		a, err := ConsolePorts.Announce(home, port)
		if err != nil {
			t.Fatal(err)
		}
		all = append(all, a)
	}
	all[0].Withdraw()
	_ = all[1].lock.Close() // as the system does for a process that is killed
	if err := all[2].Update(7); err != nil {
		t.Fatal(err)
	}
	if ports, err := ConsolePorts.List(home); err != nil || !slices.Equal(ports, []uint16{7}) {
		t.Errorf("got %v, %v", ports, err)
	}
	all[2].Withdraw()
	if left, _ := os.ReadDir(ConsolePorts.folder(home)); len(left) > 0 {
		t.Errorf("these stay: %v", left)
	}
}
