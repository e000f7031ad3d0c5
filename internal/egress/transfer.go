package egress

// ResetTransfer gives a page its whole transfer limit again. A session has it for each step.
func (p *Proxy) ResetTransfer() { p.received.Store(0) }
