package picket

import (
	"cmp"
	"os"

	"picket/browser"
	"picket/internal/egress"
	"picket/internal/govern"
	"picket/internal/settingsfile"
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
	// Policy is warden's policy, which binds every address that is opened. If it is nil, the
	// person's holds: OYS_WARDEN_POLICY, or else warden_policy in the home folder's settings.
	Policy *warden.Policy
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
	home, err := settingsfile.Home(cmp.Or(c.Home, os.Getenv("PICKET_HOME")))
	if err != nil {
		return nil, err
	}
	policy, err := c.policy(home)
	if err != nil {
		return nil, err
	}
	userHome, _ := os.UserHomeDir() // Without one, ~ and /home/NAME are still known.
	firewall, err := warden.New(warden.Config{Policy: policy, Home: home, UserHome: userHome})
	if err != nil {
		return nil, err
	}
	vault := keeper.Open(keeper.Config{Home: home, Passphrase: c.Passphrase})
	return govern.New(govern.Config{Home: home, Warden: firewall, Keeper: vault, PrivateHosts: c.Egress.AllowPrivate}), nil
}

func (c Config) policy(home string) (warden.Policy, error) {
	if c.Policy != nil {
		return *c.Policy, nil
	}
	settings, err := settingsfile.Read(home)
	if err != nil {
		return warden.Policy{}, err
	}
	return warden.ParsePolicy([]byte(cmp.Or(os.Getenv(settingsfile.PolicyVariable), settings[settingsfile.Policy])))
}
