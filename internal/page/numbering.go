package page

import (
	"strconv"
	"strings"
)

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

// Spell writes a number in the numbering, or in digits if it has no way to.
func (numbering Numbering) Spell(number int) string {
	const letters, largestRoman = 26, 3999
	text := ""
	switch isRoman := numbering >= LowerRoman; {
	case numbering == 0 || number < 1 || isRoman && number > largestRoman:
		return strconv.Itoa(number)
	case isRoman:
		text = roman(number)
	default:
		for ; number > 0; number = (number - 1) / letters {
			text = string(rune('a'+(number-1)%letters)) + text
		}
	}
	if numbering == UpperLetters || numbering == UpperRoman {
		return strings.ToUpper(text)
	}
	return text
}

func roman(number int) string {
	values := [...]int{1000, 900, 500, 400, 100, 90, 50, 40, 10, 9, 5, 4, 1}
	text := ""
	for i, sign := range strings.Fields("m cm d cd c xc l xl x ix v iv i") {
		text += strings.Repeat(sign, number/values[i])
		number %= values[i]
	}
	return text
}
