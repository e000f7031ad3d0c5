// Package checksum holds the check digits that more than one guard reads.
package checksum

// Luhn reports whether a string of digits passes the check of payment cards.
func Luhn(digits string) bool {
	sum := 0
	for i := range len(digits) {
		digit := int(digits[len(digits)-1-i] - '0')
		if i%2 == 1 {
			digit = digit*2%10 + digit*2/10
		}
		sum += digit
	}
	return sum%10 == 0
}
