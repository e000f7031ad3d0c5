package gateway

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"time"

	"github.com/go-json-experiment/json"

	"picket/canon"
	"picket/internal/govern"
	"picket/warden"
)

// retryInterval is how long a failed vetting stands before it is tried again.
const retryInterval = time.Second

// view is canon's verdict on all that the servers offer, at one moment. It never changes.
type view struct {
	made    time.Time
	pinFile fs.FileInfo // nil if there was none
	// err denies everything.
	err     error
	reviews []canon.Review
	served  map[canon.ID]string // the digest of each item that is served
	held    map[canon.ID]string // why each other one is not
	stopped map[string]string   // why nothing of a server is served
	// lastServed is the digest with which this gateway last served each item.
	lastServed map[canon.ID]string
}

// serves returns the item's digest, or a denial that says what a person can do.
func (v *view) serves(id canon.ID) (string, error) {
	if v.err != nil {
		return "", v.err
	}
	if digest, served := v.served[id]; served {
		return digest, nil
	}
	reason, held := v.held[id]
	if !held {
		return "", &govern.Denial{Rule: "canon.gone", Message: "the server no longer offers this " + string(id.Kind)}
	}
	return "", heldBack(id.Kind, reason)
}

// hintsOf returns a served tool's annotations, which are pinned with it. Malformed ones say nothing.
func (v *view) hintsOf(id canon.ID) warden.Hints {
	var definition struct {
		Annotations warden.Hints `json:"annotations"`
	}
	at := slices.IndexFunc(v.reviews, func(r canon.Review) bool { return r.Item.ID == id })
	if at < 0 || v.served[id] == "" || json.Unmarshal(v.reviews[at].Item.Definition, &definition) != nil {
		return warden.Hints{}
	}
	return definition.Annotations
}

// reaches returns a denial if the server may be asked nothing.
func (v *view) reaches(b *backend) (string, error) {
	if reason := v.stopped[b.launch.Name]; reason != "" {
		return "", heldBack("resource", reason)
	}
	return v.serves(b.launchID())
}

func heldBack(what canon.Kind, reason string) error {
	message := fmt.Sprintf("canon holds this %s back (%s). A person can review it with `picket canon diff --held`, "+
		"and allow it with `picket canon pin --held`.", what, reason)
	return &govern.Denial{Rule: "canon.held", Message: message}
}

// currentView vets again if the lock file has changed.
func (g *Gateway) currentView(ctx context.Context) *view {
	v, now := g.view.Load(), g.pinFile()
	unchanged := now == nil && v.pinFile == nil ||
		os.SameFile(now, v.pinFile) && now.ModTime().Equal(v.pinFile.ModTime()) && now.Size() == v.pinFile.Size()
	if unchanged && (v.err == nil || time.Since(v.made) < retryInterval) {
		return v
	}
	return g.vet(ctx)
}

func (g *Gateway) pinFile() fs.FileInfo {
	info, _ := os.Stat(g.config.Pins.Path) // reading it reports any trouble
	return info
}
