package approval

import (
	"bytes"
	"crypto/rand"
	"sync"
	"time"

	"picket/internal/halt"
)

// Questions are the approvals being asked for through a client. Each has a
// ticket that only this process knows, good for one answer about one call.
type Questions struct {
	Halt *halt.Switch
	open sync.Map // ticket → question
}

type question struct {
	call  []byte
	epoch int64
}

// Open returns the ticket for a new question about call.
func (q *Questions) Open(call Call) string {
	ticket := rand.Text()
	q.open.Store(ticket, question{call: call.identity(), epoch: q.Halt.Epoch()})
	time.AfterFunc(Lifetime, func() { q.open.Delete(ticket) })
	return ticket
}

// Close uses up ticket, and reports whether it was given for call.
func (q *Questions) Close(ticket string, call Call) bool {
	stored, found := q.open.LoadAndDelete(ticket)
	if !found {
		return false
	}
	asked := stored.(question)
	return bytes.Equal(asked.call, call.identity()) && asked.epoch == q.Halt.Epoch()
}
