package upstream

import (
	"context"
	"maps"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	protocol "github.com/mark3labs/mcp-go/mcp"
)

// needsTask reports whether a request calls a tool that runs only as a task.
func (c *Conn) needsTask(request Request) bool {
	tool := c.toolOf(request)
	return tool != nil && tool.Execution != nil && tool.Execution.TaskSupport == protocol.TaskSupportRequired
}

// doAsTask starts a task and waits for its result, which makes it an ordinary call.
func (c *Conn) doAsTask(ctx context.Context, request Request) (jsontext.Value, error) {
	request.Params = maps.Clone(request.Params)
	request.Params["task"] = struct{}{}
	result, err := c.send(ctx, request)
	var started struct {
		Task struct {
			ID string `json:"taskId"`
		} `json:"task"`
	}
	if err != nil || json.Unmarshal(result, &started) != nil || started.Task.ID == "" {
		return result, err
	}
	task := map[string]any{"taskId": started.Task.ID}
	result, err = c.send(ctx, Request{Method: protocol.MethodTasksResult, Params: task, OnProgress: request.OnProgress})
	if ctx.Err() != nil {
		go c.cancelTask(context.WithoutCancel(ctx), task)
	}
	return result, err
}

func (c *Conn) cancelTask(ctx context.Context, task map[string]any) {
	ctx, cancel := context.WithTimeout(ctx, notifyTimeLimit)
	defer cancel()
	_, _ = c.send(ctx, Request{Method: protocol.MethodTasksCancel, Params: task}) // it may have ended already
}
