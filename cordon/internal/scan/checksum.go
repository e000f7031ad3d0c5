package scan

import (
	"strconv"

	"picket/internal/ascii"
)

// decimal returns the value of a few digits, or zero if there are none.
func decimal(digits string) int {
	value, _ := strconv.Atoi(digits)
	return value
}

// remainder divides a long number, in which A to Z stand for 10 to 35.
func remainder(number string, divisor int) int {
	rest := 0
	for i := range len(number) {
		if c := number[i]; ascii.IsDigit(c) {
			rest = (rest*10 + int(c-'0')) % divisor
		} else {
			rest = (rest*100 + int(c-'A') + 10) % divisor
		}
	}
	return rest
}

// weightedSum multiplies the leading digits by the weights, and adds them up.
func weightedSum(digits string, weights ...int) int {
	sum := 0
	for i, weight := range weights {
		sum += int(digits[i]-'0') * weight
	}
	return sum
}
