package contain

import (
	"bytes"
	"fmt"
	"io"
	"mime"
	"mime/multipart"
	"net/http"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"picket/internal/address"
	"picket/internal/ascii"
	"picket/internal/hold"
)

// This file reads what a request's headers and body say that it does.

// maxShown is how many bytes of a body or a field a person is shown.
const maxShown = 16 << 10

func textOf(body []byte) string {
	switch {
	case !utf8.Valid(body):
		return fmt.Sprintf("(%d bytes that are not text)", len(body))
	case len(body) > maxShown:
		return fmt.Sprintf("%s… (%d bytes in all)", bytes.ToValidUTF8(body[:maxShown], nil), len(body))
	}
	return string(body)
}

// fieldsOf returns a request's body as a person is shown it.
func fieldsOf(request *hold.Request) any {
	if len(request.Body) == 0 {
		return nil
	}
	if value := jsontext.Value(request.Body); len(value) <= maxShown && value.IsValid() {
		return value
	}
	form, _ := formOf(request)
	if form == nil {
		return textOf(request.Body)
	}
	fields := map[string]any{}
	for name, values := range form {
		if fields[name] = values; len(values) == 1 {
			fields[name] = values[0]
		}
	}
	return fields
}

// formOf returns the fields of a form, with a description in place of each file, or nil for any other body.
func formOf(request *hold.Request) (form url.Values, hasFile bool) {
	kind, parameters, _ := mime.ParseMediaType(request.Header.Get("Content-Type"))
	if kind == "application/x-www-form-urlencoded" {
		if form, err := url.ParseQuery(string(request.Body)); err == nil {
			return form, false
		}
	}
	if kind != "multipart/form-data" {
		return nil, false
	}
	form = url.Values{}
	for parts := multipart.NewReader(bytes.NewReader(request.Body), parameters["boundary"]); ; {
		part, err := parts.NextPart()
		if err == io.EOF { // A wrapped EOF is a broken body.
			return form, hasFile
		}
		if err != nil {
			return nil, true
		}
		content, _ := io.ReadAll(part) // The next part has the error.
		if part.FileName() != "" {
			content, hasFile = fmt.Appendf(nil, "(the file %q, %d bytes)", part.FileName(), len(content)), true
		}
		form.Add(part.FormName(), textOf(content))
	}
}

// overridesMethod reports whether a GET asks to be taken for something else.
func overridesMethod(request *hold.Request) bool {
	query := queryOf(request.URL)
	overrides := slices.Concat(query["_method"], request.Header.Values("X-HTTP-Method-Override"), request.Header.Values("X-HTTP-Method"), request.Header.Values("X-Method-Override"))
	return slices.ContainsFunc(overrides, func(method string) bool { return !strings.EqualFold(method, http.MethodGet) }) ||
		slices.ContainsFunc(query["query"], func(text string) bool { return slices.Contains(operationsOf(text), "mutation") })
}

// isGraphQLQuery reports whether a request's whole body is GraphQL that changes nothing.
func isGraphQLQuery(request *hold.Request) bool {
	if request.Method != http.MethodPost || overridesMethod(request) {
		return false
	}
	if strings.HasPrefix(request.Header.Get("Content-Type"), "application/graphql") && onlyQueries(string(request.Body)) {
		return true
	}
	// Any other member, or one given twice, could be what the server acts on.
	var batch []struct {
		Query         string         `json:"query"`
		OperationName jsontext.Value `json:"operationName"`
		Variables     jsontext.Value `json:"variables"`
		Extensions    jsontext.Value `json:"extensions"`
	}
	body := bytes.TrimSpace(request.Body)
	if bytes.HasPrefix(body, []byte("{")) {
		body = slices.Concat([]byte("["), body, []byte("]"))
	}
	if json.Unmarshal(body, &batch, json.RejectUnknownMembers(true)) != nil {
		return false
	}
	for _, operation := range batch {
		if !onlyQueries(operation.Query) {
			return false
		}
	}
	return len(batch) > 0
}

func onlyQueries(document string) bool {
	operations := operationsOf(document)
	return len(operations) > 0 && !slices.ContainsFunc(operations, func(kind string) bool { return kind != "query" && kind != "fragment" && kind != "subscription" })
}

var graphQLPaths = vocabularyOf("graphql gql")

// graphQLToken passes over the punctuation that does not nest. Its last choice also finds what GraphQL does not have.
var graphQLToken = regexp.MustCompile(`(?s)#[^\r\n]*|"""(?:\\"""|.)*?"""|"(?:[^"\\\r\n]|\\.)*"|\w+|[^\s,!$&:=@\[\]|.+-]`)

// operationsOf returns the keyword of each definition in a GraphQL document, or nil if it is not one.
func operationsOf(document string) (keywords []string) {
	depth, within := 0, false
	for _, token := range graphQLToken.FindAllString(document, -1) {
		switch {
		case token[0] == '#':
			continue
		case utf8.RuneCountInString(token) == 1 && !ascii.IsAlnum(token[0]) && !strings.ContainsAny(token, "_{}()"):
			return nil
		case !within && token == "{":
			keywords = append(keywords, "query")
		case !within:
			keywords = append(keywords, token)
		}
		switch within = true; token {
		case "{", "(":
			depth++
		case "}", ")":
			depth--
			within = depth != 0 || token == ")"
		}
	}
	if within {
		return nil
	}
	return keywords
}

var (
	bareKeepAlives  = vocabularyOf("ping pong heartbeat keepalive {}")
	engineIOPackets = vocabularyOf("2 3 2probe 5 40")
	keepAliveTypes  = vocabularyOf("ping pong heartbeat keepalive keep-alive keep_alive ka")
)

// isKeepAlive reports whether a WebSocket message only keeps its socket open, or asks to be sent something.
func isKeepAlive(request *hold.Request) bool {
	if request.Method != hold.MethodMessage {
		return false
	}
	if request.URL.Query().Has("EIO") && slices.Contains(engineIOPackets, string(request.Body)) {
		return true
	}
	var message struct {
		Type    string         `json:"type"`
		Event   string         `json:"event"`
		ID      jsontext.Value `json:"id"`
		Payload map[string]any `json:"payload"`
	}
	if json.Unmarshal(request.Body, &message, json.RejectUnknownMembers(true)) != nil || message.Type != "" && message.Event != "" {
		return len(request.Body) == 0 || len(request.Body) < 16 && slices.Contains(bareKeepAlives, strings.ToLower(strings.Trim(string(request.Body), `" `)))
	}
	kind := strings.ToLower(message.Type + message.Event)
	if query, ok := message.Payload["query"].(string); ok {
		return (kind == "subscribe" || kind == "start") && onlyQueries(query)
	}
	isGraphQL := strings.Contains(request.Header.Get("Sec-WebSocket-Protocol"), "graphql")
	return kind == "connection_init" || isGraphQL && (kind == "complete" || kind == "stop") ||
		len(message.Payload) == 0 && (slices.Contains(keepAliveTypes, kind) || kind == "" && message.ID == nil)
}

var (
	telemetryWords = vocabularyOf("analytics telemetry collect collector beacon rum vitals web-vitals csp-report pageview pageviews matomo piwik sentry envelope")
	// These are also things that a user may make, as /orders/track is, so they count only at the root.
	telemetryEndings = vocabularyOf("track tracking metrics stats log logging ping heartbeat")
)

// apiRoot matches what comes before the name of an endpoint that belongs to nothing in particular.
var apiRoot = regexp.MustCompile(`^(/(api|v\d+|[_-]))*/?$`)

// isTelemetry reports whether a request only tells the site about its use. Dropping
// it is safe, so a wrong guess costs a note and never lets anything out.
func isTelemetry(request *hold.Request) bool {
	root, name := path.Split(strings.ToLower(strings.TrimSuffix(request.URL.Path, "/")))
	form, _ := formOf(request)
	return isAnalytics(request) || mayReport(request) && form == nil && slices.Contains(telemetryEndings, name) && apiRoot.MatchString(root)
}

func mayReport(request *hold.Request) bool {
	return !request.Navigates && (request.Method == http.MethodPost || request.OnlyReads())
}

// isAnalytics is isTelemetry where the request can be nothing else.
func isAnalytics(request *hold.Request) bool {
	kind, _, _ := mime.ParseMediaType(request.Header.Get("Content-Type"))
	names := func(segment string) bool {
		return slices.Contains(telemetryWords, strings.Trim(strings.TrimSuffix(segment, ".php"), "_"))
	}
	return mayReport(request) && (slices.Contains([]string{"text/ping", "application/csp-report", "application/reports+json"}, kind) ||
		slices.ContainsFunc(strings.Split(strings.ToLower(request.URL.Path), "/"), names))
}

// redirectIn returns where a form leads that only asks its own site for a redirect, or "".
// Scripts post one to reload a page after a change, and it need not leave to have its effect.
func redirectIn(request *hold.Request) string {
	if !request.Top || !request.FirstParty || request.Method != http.MethodPost || !strings.HasSuffix(request.URL.Path, "redirect") {
		return ""
	}
	form, _ := formOf(request)
	next, err := request.URL.Parse(form.Get("redirect"))
	if err != nil || len(form) != 1 || !form.Has("redirect") || address.Origin(next) != address.Origin(request.URL) {
		return ""
	}
	return next.String()
}

var (
	mutationNames = regexp.MustCompile(`(\w+)\s*[({]`)
	actionMembers = regexp.MustCompile(`"(\w+)"\s*:\s*"([\w .:/-]{1,40})"`)
)

// isConsequential reports whether a request that changes something pays, books,
// deletes, grants access, changes credentials or uploads.
func isConsequential(request *hold.Request) bool {
	form, hasFile := formOf(request)
	said := []string{request.Method, request.URL.Path, request.Header.Get("X-HTTP-Method-Override")}
	var graphQL struct {
		Query string `json:"query"`
	}
	_ = json.Unmarshal(request.Body, &graphQL) // Most bodies are not.
	for _, name := range mutationNames.FindAllStringSubmatch(graphQL.Query, -1) {
		said = append(said, name[1])
	}
	fields := queryOf(request.URL)
	for _, member := range actionMembers.FindAllStringSubmatch(textOf(request.Body), -1) {
		fields.Add(member[1], member[2])
	}
	for _, fields := range []url.Values{form, fields} {
		for name, values := range fields {
			if isActionParameter(name) {
				said = append(said, values...)
			} else if mentions(name, grave) || strings.Contains(strings.ToLower(name), "password") {
				return true
			}
		}
	}
	return hasFile || mentions(strings.Join(said, " "), consequential)
}
