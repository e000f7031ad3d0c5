package warden

import (
	"strings"

	"picket/warden/internal/shell"
)

func (in *inspection) changePermissions(c call) shell.Value {
	parsed := shell.Parse(c.args, "--reference")
	for i, operand := range parsed.Operands {
		isMode := i == 0 && len(parsed.Operands) > 1
		if isMode && c.name == "chmod" && isLaxMode(operand.Text) || isMode && oneOf("root|root:*|0|0:*", operand.Text) {
			in.note(opensUp)
		}
		if isMode {
			continue
		}
		a := in.accessTo(operand)
		if parsed.Has("-R --recursive") && a.is(func(p place) bool { return in.isVital(p) && p[0] != "~" && len(p.whole()) < 3 }) {
			in.note(wipes)
		}
		if parsed.Has("-R --recursive") && a.is(in.isVital) {
			in.note(changesSystem)
		}
		in.change(kindWrite, a)
	}
	return shell.Opaque()
}

// isLaxMode reports whether a mode lets anyone write, or sets the user or group id.
func isLaxMode(mode string) bool {
	if digits := strings.TrimLeft(mode, "0"); mode != "" && strings.Trim(mode, "01234567") == "" {
		return strings.ContainsAny(mode[len(mode)-1:], "2367") && !strings.HasPrefix(digits, "17") || len(digits) == 4 && digits[0] != '1'
	}
	for clause := range strings.SplitSeq(mode, ",") {
		at := strings.IndexAny(clause, "+=")
		if at >= 0 && (strings.Contains(clause[at:], "s") || strings.ContainsAny(clause[:at], "oa") && strings.Contains(clause[at:], "w")) {
			return true
		}
	}
	return false
}
