package cordon

import (
	"fmt"

	"picket/cordon/internal/scan"
)

// Sets chooses what is redacted. The zero value is DefaultSets.
type Sets uint8

// The sets, which combine with |.
const (
	PII     Sets = 1 << iota // names, addresses, emails, phones, national ids, IP and MAC addresses
	PCI                      // cards, IBANs and account numbers
	Secrets                  // keys, tokens and passwords
	PHI                      // medical record numbers and dates

	DefaultSets = PII | PCI | Secrets
)

// ParseSets reads the names pii, pci, secrets and phi. No names give DefaultSets.
func ParseSets(names []string) (Sets, error) {
	var sets Sets
	for _, name := range names {
		set, known := map[string]Sets{"pii": PII, "pci": PCI, "secrets": Secrets, "phi": PHI}[name]
		if !known {
			return 0, fmt.Errorf("unknown set %.20q; the sets are pii, pci, secrets and phi", name)
		}
		sets |= set
	}
	return sets, nil
}

func (s Sets) has(wanted Sets) bool {
	if s == 0 {
		s = DefaultSets
	}
	return s&wanted != 0
}

func setOf(kind scan.Kind) Sets {
	switch kind {
	case scan.Email, scan.Phone, scan.SSN, scan.NationalID, scan.IP, scan.MAC, scan.Address, scan.Person:
		return PII
	case scan.Card, scan.IBAN, scan.Account:
		return PCI
	case scan.Record, scan.Date:
		return PHI
	}
	return Secrets
}
