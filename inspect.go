package picket

import (
	"context"

	"picket/internal/page"
	"picket/quarantine"
)

// Inspection is a read with everything that was kept from the agent. It is for
// people: its Document and Evidence hold unscreened text.
type Inspection struct {
	Result   *Result
	Document *page.Document // with a screenshot, if the browser read it; nil when blocked
	Evidence []quarantine.Evidence
}

// Inspect reads a page as Observe does, and keeps what Observe drops.
func (r *Reader) Inspect(ctx context.Context, request Request) (*Inspection, error) {
	request, err := request.normalized()
	if err != nil {
		return nil, err
	}
	var inspection Inspection
	read, doc, err := r.read(ctx, request, func(evidence quarantine.Evidence) {
		inspection.Evidence = append(inspection.Evidence, evidence)
	})
	if err != nil {
		inspection.Result, err = r.failure(ctx, err)
	} else {
		inspection.Document = doc
		inspection.Result, err = partOf(read, request)
	}
	if err != nil {
		return nil, err
	}
	return &inspection, nil
}
