package picket_test

import (
	"log"
	"os"
	"testing"
)

// TestMain keeps the examples, which use the default home folder, out of the user's own.
func TestMain(m *testing.M) {
	home, err := os.MkdirTemp("", "picket-test-")
	if err == nil {
		err = os.Setenv("PICKET_HOME", home)
	}
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(home)
	m.Run()
}
