package page

// Numbering is what a list counts in, if not in digits.
type Numbering uint8

// The numberings, after the zero value, which is any other.
const (
	LowerLetters Numbering = iota + 1
	UpperLetters
	LowerRoman
	UpperRoman
)

// NumberingOf reads a list-style-type.
func NumberingOf(listStyle string) Numbering {
	switch listStyle {
	case "lower-alpha", "lower-latin":
		return LowerLetters
	case "upper-alpha", "upper-latin":
		return UpperLetters
	case "lower-roman":
		return LowerRoman
	case "upper-roman":
		return UpperRoman
	}
	return 0
}
