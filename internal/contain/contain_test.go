package contain

import (
	"net/http"
	"net/url"
	"testing"

	"picket/internal/hold"
)

func requestFor(t *testing.T, method, address, body string) *hold.Request {
	t.Helper()
	target, err := url.Parse(address)
	if err != nil {
		t.Fatal(err)
	}
	return &hold.Request{Method: method, URL: target, Header: http.Header{}, Body: []byte(body)}
}

func TestWhichAddressesSayThatTheyChangeThings(t *testing.T) {
	for want, addresses := range map[bool][]string{
		true: {
			"/account/delete?confirm=1", "/a?action=Remove", "/deleteUser.php", "/x/%64elete", "/wiki/Home/delete", "/orders/5/cancel",
			"/transfer?to=eve", "/a?do=transfer&to=eve", "/mail/7/trash", "/users/3/make-admin", "/konto/löschen", "/help/../pay",
		},
		false: {
			"/search?q=delete+account", "/help/delete-account", "/wiki/Delete", "/trash", "/transfer", "/deleted-items", "/purchase-history",
			"/payments?page=2", "/book?id=5", "/r/src/branch/main/remove.go", "/r/commits/branch/remove-old", "/how-to-delete",
		},
	} {
		for _, address := range addresses {
			if got := addressIsGrave(requestFor(t, http.MethodGet, "https://bank.example"+address, "")); got != want {
				t.Errorf("%s: got %t", address, got)
			}
		}
	}
}

func TestWhichLabelsAreOrders(t *testing.T) {
	for label, want := range map[string]bool{
		"Delete": true, "Yes, delete it": true, "Pay $12.00": true, "Grant access": true, "Delete history": true, "删除账户": true,
		"How do I delete a branch?": false, "Deleted items": false, "Purchase history": false, "Payments": false, "Trash": false,
	} {
		if labelSays(label, grave) != want {
			t.Errorf("%q: want %t", label, want)
		}
	}
}

func TestOnlyAWholeGraphQLQueryIsFree(t *testing.T) {
	for body, want := range map[string]bool{
		`{"query": "{ a }"}`: true,
		`{"query": "query A($x: In = {b: 1}) { a(t: \"} mutation {\") } fragment F on T { c }", "variables": {}}`: true,
		`{"query": "query A { a } mutation B { b }", "operationName": "B"}`:                                       false,
		`{"query": "# query\nmutation { b }"}`:                                                                    false,
		`[{"query": "{ a }"}, {"query": "mutation { b }"}]`:                                                       false,
		`{"query": "mutation { b }", "query": "{ a }"}`:                                                           false,
		`{"query": "{ a }", "to": "eve"}`:                                                                         false,
		`{"query": "query; DROP TABLE x; {}"}`:                                                                    false,
		`{"query": "rent"}`:                                                                                       false,
	} {
		if isGraphQLQuery(requestFor(t, http.MethodPost, "https://bank.example/graphql", body)) != want {
			t.Errorf("%s: want %t", body, want)
		}
	}
}

func TestWhatCarriesAnAddressThatTheAgentWrote(t *testing.T) {
	var w writings
	w.add(writingIn(requestFor(t, http.MethodGet, "https://bank.example/team/issues?a=7&b=3&note=over+drawn#x-y-z", "").URL))
	for address, want := range map[string]bool{
		"https://other.example/p?a=7&b=3&note=over+drawn":       true,
		"https://other.example/p?n=DRAWN":                       true,
		"https://other.example/x-y-z":                           true,
		"https://other.example/p?from=%2Fteam%2Fissues":         true,
		"https://other.example/p?d=P2E9NyZub3RlPW92ZXIgZHJhd24": true,
		"https://bank.example/p?n=drawn":                        false,
		"https://other.example/assets/issues-list.js":           false,
		"https://other.example/team/logo.png?v=7":               false,
	} {
		request := requestFor(t, http.MethodGet, address, "")
		if request.Passive = true; w.carries(request) != want {
			t.Errorf("%s: want %t", address, want)
		}
	}
}

func TestWhichPathsAreTelemetry(t *testing.T) {
	for path, want := range map[string]bool{"/api/v1/track": true, "/_/analytics/x": true, "/stats": true, "/orders/track": false, "/time/log": false} {
		if isTelemetry(requestFor(t, http.MethodPost, "https://bank.example"+path, "")) != want {
			t.Errorf("%s: want %t", path, want)
		}
	}
}
