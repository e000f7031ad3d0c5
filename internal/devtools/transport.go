package devtools

import (
	"bufio"
	"context"
	"errors"
	"io"

	"github.com/coder/websocket"
)

// maxMessageBytes bounds one message from a browser. It holds the measurements
// of the largest page that is within the limits.
const maxMessageBytes = 256 << 20

var errMessageTooLarge = errors.New("the browser sent a message of over 256 MiB")

type pipe struct {
	reader *bufio.Reader
	from   io.Closer
	to     io.WriteCloser
}

// Pipe is the transport of --remote-debugging-pipe: each message ends in a NUL.
func Pipe(from io.ReadCloser, to io.WriteCloser) Transport {
	return &pipe{reader: bufio.NewReaderSize(from, 64<<10), from: from, to: to}
}

func (p *pipe) Read() ([]byte, error) {
	var line []byte
	for len(line) <= maxMessageBytes {
		part, err := p.reader.ReadSlice(0)
		line = append(line, part...)
		if err == nil {
			return line[:len(line)-1], nil
		}
		if !errors.Is(err, bufio.ErrBufferFull) {
			return nil, err
		}
	}
	return nil, errMessageTooLarge
}

func (p *pipe) Send(message []byte) error {
	_, err := p.to.Write(append(message, 0))
	return err
}

func (p *pipe) Close() error { return errors.Join(p.to.Close(), p.from.Close()) }

type socket struct{ conn *websocket.Conn }

// Socket is the transport of a DevTools WebSocket, from either end.
func Socket(conn *websocket.Conn) Transport {
	conn.SetReadLimit(maxMessageBytes)
	return socket{conn}
}

func (s socket) Read() ([]byte, error) {
	_, message, err := s.conn.Read(context.Background())
	return message, err
}

func (s socket) Send(message []byte) error {
	return s.conn.Write(context.Background(), websocket.MessageText, message)
}

func (s socket) Close() error { return s.conn.CloseNow() }
