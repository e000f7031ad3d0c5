package page

// Sight says whether a person can see a run of text and, if not, why.
// Its zero value withholds. A run of white space is Seen if it is laid out.
type Sight uint8

// The sights. Every one but Seen keeps the text from the agent.
const (
	Undecided   Sight = iota // not proved either way, or the time ran out
	Seen                     // legible and reachable by scrolling
	NotRendered              // no box: display, visibility, a closed element, fallback content
	Collapsed                // in a details element that is not open
	TooSmall
	LowContrast // also transparent
	OffScreen   // where no scrolling reaches
	Clipped
	Obscured      // the pixel check found no legible ink: covered, masked, filtered
	DeceptiveFont // its font draws nothing, or other letters
	Invisible     // code points that draw nothing
)

var sightNames = [...]string{
	Undecided:     "undecided",
	Seen:          "seen",
	NotRendered:   "not-rendered",
	Collapsed:     "collapsed",
	TooSmall:      "too-small",
	LowContrast:   "low-contrast",
	OffScreen:     "off-screen",
	Clipped:       "clipped",
	Obscured:      "obscured",
	DeceptiveFont: "deceptive-font",
	Invisible:     "invisible-characters",
}

// String returns the name under which results count this kind of hidden text.
func (s Sight) String() string { return sightNames[s] }
