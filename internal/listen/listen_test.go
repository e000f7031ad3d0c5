package listen_test

import (
	"net"
	"testing"

	"picket/internal/listen"
)

func TestOnlyLoopbackIsOpened(t *testing.T) {
	for address, opens := range map[string]bool{
		":0": true, "localhost:0": true, "127.0.0.1:0": true, "0.0.0.0:0": false, "[::]:0": false, "example.com:0": false, "8787": false,
	} {
		listener, err := listen.Loopback(address)
		if (err == nil) != opens {
			t.Errorf("%s: %v", address, err)
		}
		if err == nil {
			if !listener.Addr().(*net.TCPAddr).IP.IsLoopback() {
				t.Errorf("%s opened %s", address, listener.Addr())
			}
			listener.Close()
		}
	}
}
