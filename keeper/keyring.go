package keeper

import (
	"errors"
	"fmt"
	"time"

	"github.com/zalando/go-keyring"
)

const keyringService = "picket-keeper"

// keyringPatience allows for typing a password into the keyring's own prompt.
const keyringPatience = 20 * time.Second

// storeInKeyring reads the key back, since the vault is lost if the keyring only seems to keep it.
func storeInKeyring(fresh key) error {
	text, err := askKeyring(func() (string, error) {
		if err := keyring.Set(keyringService, fresh.ID, fresh.identity.String()); err != nil {
			return "", err
		}
		return keyring.Get(keyringService, fresh.ID)
	})
	if err == nil && text != fresh.identity.String() {
		err = errors.New("the OS keyring did not keep the key")
	}
	return err
}

// askKeyring gives up on a keyring that waits for a prompt which nobody sees.
func askKeyring(ask func() (string, error)) (string, error) {
	type answer struct {
		text string
		err  error
	}
	answered := make(chan answer, 1)
	go func() {
		text, err := ask()
		answered <- answer{text, err}
	}()
	select {
	case a := <-answered:
		if a.err != nil {
			return "", fmt.Errorf("the OS keyring: %w", a.err)
		}
		return a.text, nil
	case <-time.After(keyringPatience):
		return "", errors.New("the OS keyring does not answer; unlock it and try again")
	}
}
