package settingsfile

import (
	"os/user"
	"path/filepath"
	"testing"
)

func TestTheHomeFolderNeedsNoVariable(t *testing.T) {
	account, err := user.Current()
	if err != nil {
		t.Fatal(err)
	}
	t.Setenv("HOME", "")
	if home, err := Home(""); err != nil || home != filepath.Join(account.HomeDir, ".picket") {
		t.Errorf("got %q, %v", home, err)
	}
}
