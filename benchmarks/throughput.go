package main

import (
	"context"
	"fmt"
	"net"
	"sync"
	"syscall"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

const (
	clientCount    = 8
	pagesPerClient = 16
)

// throughput has several clients read small and middling pages without a pause,
// from one HTTP server. Chrome DevTools MCP serves only one client.
func throughput(ctx context.Context, w *web) {
	var pages []page
	for i, s := range w.samples {
		if i%len(percentiles) < len(percentiles)-1 {
			pages = append(pages, s.pages[:]...)
		}
	}
	table(fmt.Sprintf("%d clients over HTTP", clientCount), "Server", "Pages a second", "Peak memory with browser, MB")
	for _, server := range []struct {
		peer
		port  string
		flags []string
	}{{picketPeer, "8701", []string{"--http"}}, {playwrightPeer, "8702", []string{"--host=127.0.0.1", "--port"}}} {
		process := server.process(append(server.flags, server.port)...)
		check(process.Start())
		awaitListener("127.0.0.1:" + server.port)
		var clients []*client
		for range clientCount {
			c := server.connect(ctx, &mcp.StreamableClientTransport{Endpoint: "http://127.0.0.1:" + server.port + "/mcp"})
			c.page(w.url(pages[0].path))
			clients = append(clients, c)
		}

		peak := watchMemory(process.Process.Pid)
		var readers sync.WaitGroup
		taken := timed(func() {
			for first, c := range clients {
				readers.Go(func() {
					for i := range pagesPerClient {
						c.page(w.url(pages[(first*pagesPerClient+i)%len(pages)].path))
					}
				})
			}
			readers.Wait()
		})
		row(server.name, fmt.Sprintf("%.1f", clientCount*pagesPerClient/taken.Seconds()), fmt.Sprint(peak()>>20))

		for _, c := range clients {
			c.close()
		}
		check(process.Process.Signal(syscall.SIGTERM))
		_ = process.Wait()
	}
}

func awaitListener(address string) {
	var err error
	for range 1200 {
		var connection net.Conn
		if connection, err = net.Dial("tcp", address); err == nil {
			check(connection.Close())
			return
		}
		time.Sleep(50 * time.Millisecond)
	}
	check(err)
}

// watchMemory samples a process tree until the returned function is called, which gives the peak in bytes.
func watchMemory(pid int) func() int {
	peak := make(chan int)
	go func() {
		for highest := 0; ; {
			select {
			case peak <- highest:
				return
			case <-time.After(time.Second):
				highest = max(highest, treeMemory(pid))
			}
		}
	}()
	return func() int { return <-peak }
}
