package mcp

import (
	"bytes"
	"context"
	"crypto/rand"
	"io"
	"strconv"
	"sync"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	protocol "github.com/mark3labs/mcp-go/mcp"

	"picket/internal/frame"
)

const (
	largeResult  = 2 << 10
	ticketPrefix = "picket/held/"
)

// outlet is the one way out, and scrubs all that leaves. It also carries large
// results round mcp-go, which scans a result three times as it writes it: they
// are swapped for a ticket, and swapped back here. mcp-go writes each frame in a single call.
type outlet struct {
	scrub func([]byte) []byte
	held  sync.Map // ticket, as JSON → what it stands for, as JSON

	mu  sync.Mutex
	out io.Writer
}

type outletKey struct{}

// serving returns the context of the calls whose results o writes.
func (o *outlet) serving(ctx context.Context) context.Context {
	return context.WithValue(ctx, outletKey{}, o)
}

// holdLargeParts leaves tickets in the result of a call that is served through an outlet.
func holdLargeParts(ctx context.Context, result *protocol.CallToolResult) error {
	o, isServed := ctx.Value(outletKey{}).(*outlet)
	if !isServed {
		return nil
	}
	if structured := jsontext.Value(result.RawStructuredContent); len(structured) >= largeResult {
		ticket, err := o.hold(structured)
		if err != nil {
			return err
		}
		result.RawStructuredContent = []byte(strconv.Quote(ticket))
	}
	for i, block := range result.Content {
		if text, isText := block.(protocol.TextContent); isText && len(text.Text) >= largeResult {
			ticket, err := o.hold(text.Text)
			if err != nil {
				return err
			}
			text.Text = ticket
			result.Content[i] = text
		}
	}
	return nil
}

func (o *outlet) hold(value any) (ticket string, err error) {
	// Some clients take U+2028 for the end of a frame.
	encoded, err := json.Marshal(value, frame.Lenient, jsontext.EscapeForJS(true))
	if err != nil {
		return "", err
	}
	ticket = ticketPrefix + rand.Text()
	o.held.Store(strconv.Quote(ticket), encoded)
	return ticket, nil
}

// restore leaves alone any text that only looks like a ticket.
func (o *outlet) restore(data []byte) []byte {
	pieces := bytes.Split(data, []byte(`"`+ticketPrefix))
	if len(pieces) == 1 {
		return data
	}
	restored := [][]byte{pieces[0]}
	for _, piece := range pieces[1:] {
		end := bytes.IndexByte(piece, '"') + 1
		quoted := append([]byte(`"`+ticketPrefix), piece[:end]...)
		if value, found := o.held.LoadAndDelete(string(quoted)); found {
			quoted = value.([]byte)
		}
		restored = append(restored, quoted, piece[end:])
	}
	return bytes.Join(restored, nil)
}

func (o *outlet) Write(data []byte) (int, error) {
	scrubbed := o.scrub(o.restore(data))
	o.mu.Lock()
	defer o.mu.Unlock()
	if _, err := o.out.Write(scrubbed); err != nil {
		return 0, err
	}
	return len(data), nil
}
