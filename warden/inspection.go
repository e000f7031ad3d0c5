package warden

import (
	"picket/warden/internal/shell"
)

// inspection is the judging of one action.
type inspection struct {
	*Warden
	tables *tables
	shell  *shell.Shell

	worst rule
	// admitted is set while the command being judged matches an allow rule.
	admitted bool
	cleanup  cleanup
	// scriptsRead are the scripts on disk that have been judged, and runsBlack says whether one holds a black command.
	scriptsRead map[string]bool
	runsBlack   bool
	// files holds what the action has written so far, by path.
	files map[string]shell.Value
	// addresses are those that the action reaches and the policy does not name.
	addresses []string
	// sendsHeaders and sendsOutput are those of an Assessment.
	sendsHeaders, sendsOutput bool
	// private says whether the action reaches a private network.
	private bool

	effect        Effect
	leaveMessages bool
}

func (w *Warden) newInspection(dir string) *inspection {
	in := &inspection{Warden: w, tables: loadTables(), worst: onlyReads, cleanup: cleanup{start: dir}, scriptsRead: map[string]bool{}}
	in.shell = shell.New(in, dir)
	return in
}

// note records that a rule applies. The first of the worst tier decides.
func (in *inspection) note(r rule) {
	if r.tier == Red && in.admitted {
		r = allowedByPolicy
	}
	if r.tier < in.worst.tier {
		in.worst = r
	}
}

func (in *inspection) noteUnknown() {
	if in.policy.strict {
		in.note(unknownIfStrict)
	} else {
		in.note(unknownProgram)
	}
}

// admitting sets whether an allow rule covers what is judged next, and returns the undoing.
func (in *inspection) admitting(admitted bool) (restore func()) {
	before := in.admitted
	in.admitted = admitted
	return func() { in.admitted = before }
}

// Notice takes what is odd about a script. It is for the shell package.
func (in *inspection) Notice(oddity shell.Oddity) {
	defer in.admitting(false)()
	in.note([...]rule{shell.TooLarge: tooLarge, shell.Unparsable: unparsable, shell.ForkBomb: forkBomb}[oddity])
}
