package judge

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
)

const (
	anthropicVersion = "2026-10-21"
	// Anthropic requires a limit, and a model's thinking counts towards it.
	mostAnswerTokens = 2048
	longestReply     = 1 << 20
)

// An api is one vendor's way to ask a question.
type api struct {
	path       string
	setHeaders func(header http.Header, key string)
	request    func(model, question string) any
	// answer returns the text of a finished answer, or nothing.
	answer func(reply) string
}

var apis = map[string]api{"": openAI, "openai": openAI, "anthropic": anthropic}

type message struct {
	Role    string `json:"role"`
	Content string `json:"content"`
}

// A reply has the fields that matter of both OpenAI's ChatCompletion and Anthropic's Message.
type reply struct {
	Choices []struct {
		Message      message `json:"message"`
		FinishReason string  `json:"finish_reason"`
	} `json:"choices"`
	Content []struct {
		Type string `json:"type"`
		Text string `json:"text"`
	} `json:"content"`
	StopReason string `json:"stop_reason"`
}

var openAI = api{
	path: "chat/completions",
	setHeaders: func(header http.Header, key string) {
		if key != "" {
			header.Set("Authorization", "Bearer "+key)
		}
	},
	request: func(model, question string) any {
		return map[string]any{"model": model, "messages": []message{{"system", instructions}, {"user", question}}}
	},
	answer: func(r reply) string {
		if len(r.Choices) == 0 || r.Choices[0].FinishReason != "stop" {
			return ""
		}
		return r.Choices[0].Message.Content
	},
}

var anthropic = api{
	path: "v1/messages",
	setHeaders: func(header http.Header, key string) {
		header.Set("Anthropic-Version", anthropicVersion)
		if key != "" {
			header.Set("X-Api-Key", key)
		}
	},
	request: func(model, question string) any {
		return map[string]any{"model": model, "max_tokens": mostAnswerTokens, "system": instructions, "messages": []message{{"user", question}}}
	},
	answer: func(r reply) (text string) {
		for _, block := range r.Content {
			if block.Type == "text" && r.StopReason == "end_turn" {
				text += block.Text
			}
		}
		return text
	},
}

// ask returns the model's answer. Its errors never quote the reply, which may echo the passage or the key.
func (j *Judge) ask(ctx context.Context, question string) (string, error) {
	body, err := json.Marshal(j.api.request(j.model, question))
	if err != nil {
		return "", err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, j.endpoint, bytes.NewReader(body))
	if err != nil {
		return "", err
	}
	request.Header.Set("Content-Type", "application/json")
	j.authorize(request.Header)
	response, err := j.client.Do(request)
	if err != nil {
		return "", fmt.Errorf("asking the judge: %w", err)
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return "", fmt.Errorf("the judge answered with status %d", response.StatusCode)
	}
	var decoded reply
	if json.NewDecoder(io.LimitReader(response.Body, longestReply)).Decode(&decoded) != nil {
		return "", errors.New("the judge's reply is not in the form of its API")
	}
	return j.api.answer(decoded), nil
}
