package chromium

// Profile returns the folder that the browser runs in, which goes when it does.
func (p *Process) Profile() string { return p.command.Dir }
