package main

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"picket/internal/chromium"
)

// peer is an MCP server that reads pages.
type peer struct {
	name    string
	command func(browser string) []string
	read    func(c *client, url string) string
}

const whole = 999_999

var (
	picketPeer = peer{
		name:    "Picket",
		command: func(string) []string { return []string{"picket", "mcp"} },
		read: func(c *client, url string) string {
			return c.call("picket_observe", map[string]any{"url": url, "mode": "full", "max_length": whole})
		},
	}
	playwrightPeer = peer{
		name: "Playwright MCP",
		command: func(browser string) []string {
			return []string{"playwright-mcp", "--headless", "--isolated", "--no-sandbox", "--snapshot-mode=none", "--executable-path", browser}
		},
		read: func(c *client, url string) string {
			c.call("browser_navigate", map[string]any{"url": url})
			return c.call("browser_snapshot", map[string]any{})
		},
	}
	devtoolsPeer = peer{
		name: "Chrome DevTools MCP",
		command: func(browser string) []string {
			return []string{
				"chrome-devtools-mcp", "--headless", "--isolated", "--chromeArg=--no-sandbox", "--executablePath", browser,
				"--no-usage-statistics", "--no-performance-crux", "--no-page-id-routing",
			}
		},
		read: func(c *client, url string) string {
			c.call("navigate_page", map[string]any{"url": url})
			return c.call("take_snapshot", map[string]any{})
		},
	}
	fetchPeer = peer{
		name: "mcp-server-fetch",
		command: func(string) []string {
			return []string{"mcp-server-fetch", "--ignore-robots-txt", "--allow-private-ips"}
		},
		read: func(c *client, url string) string {
			return c.call("fetch", map[string]any{"url": url, "max_length": whole})
		},
	}

	browserPeers = []peer{picketPeer, playwrightPeer, devtoolsPeer}
)

// process returns the peer's command, in a new folder that is also Picket's home.
func (p peer) process(more ...string) *exec.Cmd {
	words := append(p.command(must(chromium.Find(""))), more...)
	return commandIn(must(os.MkdirTemp(scratch(), "")), words...)
}

func commandIn(home string, words ...string) *exec.Cmd {
	command := exec.Command(words[0], words[1:]...)
	command.Dir = home
	command.Env = append(os.Environ(), "PICKET_HOME="+home, "PICKET_ALLOW_PRIVATE=127.0.0.0/8", "CHROME_DEVTOOLS_MCP_NO_UPDATE_CHECKS=1")
	return command
}

// client is the official Go SDK's client, connected to one peer.
type client struct {
	peer
	ctx     context.Context
	session *mcp.ClientSession
	process *exec.Cmd

	progress progress
}

func (p peer) connect(ctx context.Context, transport mcp.Transport) *client {
	c := &client{peer: p, ctx: ctx}
	options := &mcp.ClientOptions{ProgressNotificationHandler: c.progress.note}
	c.session = must(mcp.NewClient(&mcp.Implementation{Name: "benchmarks", Version: "1"}, options).Connect(ctx, transport, nil))
	return c
}

func (p peer) start(ctx context.Context) *client {
	process := p.process()
	c := p.connect(ctx, &mcp.CommandTransport{Command: process})
	c.process = process
	return c
}

func (c *client) close() { _ = c.session.Close() }

func (c *client) page(url string) string { return c.read(c, url) }

func (c *client) call(tool string, arguments map[string]any) string {
	text, failed := c.try(tool, arguments)
	if failed {
		check(fmt.Errorf("%s: %s: %s", c.name, tool, text))
	}
	return text
}

func (c *client) try(tool string, arguments map[string]any) (answer string, failed bool) {
	params := &mcp.CallToolParams{Name: tool, Arguments: arguments, Meta: mcp.Meta{"progressToken": tool}}
	result := must(c.session.CallTool(c.ctx, params))
	var text strings.Builder
	for _, content := range result.Content {
		if block, ok := content.(*mcp.TextContent); ok {
			text.WriteString(block.Text)
		}
	}
	return text.String(), result.IsError
}
