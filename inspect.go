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
	var inspection Inspection
	var err error
	inspection.Result, err = r.pass(ctx, "inspect", request, func(ctx context.Context) (*Result, error) {
		request, err := request.normalized()
		if err != nil {
			return nil, err
		}
		read, doc, err := r.read(ctx, request, func(evidence quarantine.Evidence) {
			inspection.Evidence = append(inspection.Evidence, evidence)
		})
		if err != nil {
			return r.failure(ctx, err)
		}
		inspection.Document = doc
		return partOf(read, request)
	})
	if err != nil {
		return nil, err
	}
	return &inspection, nil
}
