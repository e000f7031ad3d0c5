package console

import (
	"errors"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json"

	"picket/internal/audit"
	"picket/internal/frame"
	"picket/internal/govern/approval"
	"picket/internal/overrule"
	"picket/internal/presence"
	"picket/internal/terminal"
)

const (
	maxTrailRows  = 200
	maxRecentRows = 20
	// recentAmong is how many of the newest records are searched for reads and steps. The hook writes most of them.
	recentAmong = 5000
)

func (c *Console) api() http.Handler {
	mux := http.NewServeMux()
	get := func(path string, read func(*http.Request) (any, error)) {
		mux.HandleFunc("GET /api/"+path, func(w http.ResponseWriter, r *http.Request) {
			value, err := read(r)
			reply(w, value, err)
		})
	}
	post := func(path string, act func(*http.Request) error) {
		mux.HandleFunc("POST /api/"+path, func(w http.ResponseWriter, r *http.Request) { reply(w, nil, act(r)) })
	}
	get("state", func(*http.Request) (any, error) { return c.state(), nil })
	get("recent", c.recent)
	get("trail", c.trail)
	mux.HandleFunc("GET /api/questions/{id}/picture", func(w http.ResponseWriter, r *http.Request) {
		http.ServeFile(w, r, c.gate.Approvals.PicturePath(r.PathValue("id")))
	})
	post("questions/{id}/{answer}", func(r *http.Request) error {
		return c.gate.Answer(r.Context(), r.PathValue("id"), approval.Answer(r.PathValue("answer")))
	})
	post("answers/{id}/take-back", func(r *http.Request) error { return c.gate.TakeBack(r.Context(), r.PathValue("id")) })
	post("withheld/{id}/release", func(r *http.Request) error {
		_, err := c.overrules.Release(r.Context(), r.PathValue("id"))
		return err
	})
	post("releases/{id}/take-back", func(r *http.Request) error { return c.overrules.Remove(r.Context(), r.PathValue("id")) })
	post("stop", func(r *http.Request) error { return c.gate.Stop(r.Context()) })
	post("resume", func(r *http.Request) error { return c.gate.Resume(r.Context()) })
	return mux
}

func reply(w http.ResponseWriter, value any, err error) {
	if err != nil {
		http.Error(w, err.Error(), http.StatusConflict)
		return
	}
	w.Header().Set("Content-Type", "application/json")
	_ = json.MarshalWrite(w, value, frame.Lenient) // The page asks again.
}

// state is all that the page shows but what comes from the trail.
type state struct {
	Home      string             `json:"home"`
	Stopped   bool               `json:"stopped"`
	Questions []question         `json:"questions"`
	Answers   []question         `json:"answers"`
	Sessions  []presence.Session `json:"sessions"`
	Withheld  []passage          `json:"withheld"`
	Releases  []release          `json:"releases"`
	// LastRecord is the number of the trail's newest record. The page reads the trail again when it changes.
	LastRecord int64 `json:"lastRecord"`
	// Problem says what could not be read. The rest, and the stop button, still work.
	Problem string `json:"problem"`
}

// question is a request without its digests and seal.
type question struct {
	ID         string          `json:"id"`
	Caller     string          `json:"caller"`
	Summary    string          `json:"summary"`
	Lasting    []string        `json:"lasting"`
	Answer     approval.Answer `json:"answer"`
	HasPicture bool            `json:"hasPicture"`
	Expires    time.Time       `json:"expires"`
}

func questionsOf(requests []approval.Request) (questions []question) {
	for _, r := range requests {
		questions = append(questions, question{r.ID, r.Caller, r.Summary, r.Lasting, r.Answer, r.HasPicture, r.Expires})
	}
	return questions
}

func (c *Console) state() state {
	s := state{Home: c.gate.Home, Stopped: c.gate.Halt.Check() != nil}
	waiting, errWaiting := c.gate.Approvals.Waiting()
	lasting, _ := c.gate.Approvals.Lasting() // It fails as Waiting does.
	s.Questions, s.Answers = questionsOf(waiting), questionsOf(lasting)
	var errSessions error
	s.Sessions, errSessions = presence.Sessions.List(c.gate.Home)
	newest, errTrail := audit.Tail(c.gate.Home, 1)
	if len(newest) > 0 {
		s.LastRecord = newest[0].Sequence
	}
	if err := errors.Join(errWaiting, errSessions, errTrail, c.addOverrules(&s)); err != nil {
		s.Problem = err.Error()
	}
	return s
}

// passage is withheld text, which a person may release.
type passage struct {
	ID string `json:"id"`
	overrule.Withheld
}

type release struct {
	ID   string `json:"id"`
	What string `json:"what"`
}

func (c *Console) addOverrules(s *state) error {
	rules, errRules := c.overrules.Rules()
	for _, rule := range rules {
		s.Releases = append(s.Releases, release{rule.ID(), "Released: " + rule.String()})
	}
	withheld, errWithheld := c.overrules.Recent()
	for _, w := range withheld {
		if id := w.ID(); len(s.Withheld) < maxRecentRows && !slices.ContainsFunc(s.Releases, func(r release) bool { return r.ID == id }) {
			w.Text = terminal.Plain(w.Text) // Controls could show the person another text than the one that they release.
			s.Withheld = append(s.Withheld, passage{id, w})
		}
	}
	return errors.Join(errRules, errWithheld)
}

// recent returns the outcomes of the latest reads and steps, newest first.
func (c *Console) recent(*http.Request) (any, error) {
	records, err := audit.Tail(c.gate.Home, recentAmong)
	records = slices.DeleteFunc(records, func(r audit.Record) bool {
		// A step that was refused or held has no page, and so no subject.
		return !strings.HasPrefix(r.Tool, "picket_") || r.Subject == "" && r.Reason == ""
	})
	slices.Reverse(records)
	return records[:min(len(records), maxRecentRows)], err
}

func (c *Console) trail(r *http.Request) (any, error) {
	query := r.URL.Query()
	filter := audit.Filter{Caller: query.Get("caller"), Tool: query.Get("tool"), Decision: query.Get("decision"), Text: query.Get("text")}
	records, err := audit.Search(c.gate.Home, filter, maxTrailRows)
	slices.Reverse(records)
	return records, err
}
