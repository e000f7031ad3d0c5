package picket

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"

	"picket/browser"
	"picket/internal/egress"
	"picket/internal/govern"
	"picket/keeper"
	"picket/quarantine"
	"picket/warden"
)

// Config describes a Reader. Its zero value is safe: nothing private can be
// reached, and the browser is found and started with its sandbox on.
type Config struct {
	// Home is the folder of the vault, the kill switch, the approvals and the audit
	// trail. It is PICKET_HOME by default, or else ~/.picket.
	Home string
	// Policy is warden's policy, which binds every address that is opened.
	Policy warden.Policy
	// Passphrase is called if the vault is behind one.
	Passphrase func() (keeper.Value, error)

	Egress   EgressConfig
	Browser  browser.Config // its Guard is made from Egress
	Sessions SessionConfig
	// Judge, if set, gives a second opinion on doubtful text.
	Judge quarantine.Judge

	// Gate is for Picket's own commands, which share theirs. It replaces the first three fields.
	Gate *govern.Gate
}

// EgressConfig says what may be reached. Its zero value allows every public address.
type EgressConfig = egress.Config

func (c Config) newGate() (*govern.Gate, error) {
	userHome, err := os.UserHomeDir()
	home := cmp.Or(c.Home, os.Getenv("PICKET_HOME"))
	if home == "" && err != nil {
		return nil, fmt.Errorf("no home folder (%w); set Config.Home", err)
	}
	if home, err = filepath.Abs(cmp.Or(home, filepath.Join(userHome, ".picket"))); err != nil {
		return nil, err
	}
	firewall, err := warden.New(warden.Config{Policy: c.Policy, Home: home, UserHome: userHome})
	if err != nil {
		return nil, err
	}
	vault := keeper.Open(keeper.Config{Home: home, Passphrase: c.Passphrase})
	return govern.New(govern.Config{Home: home, Warden: firewall, Keeper: vault, PrivateHosts: c.Egress.AllowPrivate}), nil
}
