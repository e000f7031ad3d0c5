package main

import (
	"path/filepath"
	"slices"
	"testing"

	"github.com/spf13/pflag"
)

func TestFoldersKeepTheirSpacesAndLoseTheirTilde(t *testing.T) {
	home := t.TempDir()
	t.Setenv("HOME", home)
	s, err := loadSettings(new(pflag.FlagSet), []string{"PICKET_UPLOADS=~/My Documents, /srv/forms", "PICKET_DOWNLOADS=~/Saved files"})
	want := []string{filepath.Join(home, "My Documents"), "/srv/forms"}
	if err != nil || !slices.Equal(s.uploads, want) || s.downloads != filepath.Join(home, "Saved files") {
		t.Errorf("got %q and %q, %v", s.uploads, s.downloads, err)
	}
}
