package css

// Truth is the answer to a condition that may need a browser to decide.
// The lesser of two is their conjunction, and the greater their disjunction.
type Truth uint8

// The truths.
const (
	No Truth = iota
	Maybe
	Yes
)

// TruthOf converts a condition that is known.
func TruthOf(holds bool) Truth {
	if holds {
		return Yes
	}
	return No
}

// Not returns the negation of t.
func (t Truth) Not() Truth { return Yes - t }

// Condition evaluates tests joined by "not", "and" and "or", as in @media and
// @supports. A test is a function, or parentheses that hold no condition.
func Condition(values []Value, test func(Value) Truth) Truth {
	if !isCondition(values) {
		return No
	}
	if len(values) == 2 {
		return operand(values[1], test).Not()
	}
	truth := operand(values[0], test)
	for i := 2; i < len(values); i += 2 {
		if values[1].Keyword() == "and" {
			truth = min(truth, operand(values[i], test))
		} else {
			truth = max(truth, operand(values[i], test))
		}
	}
	return truth
}

func isCondition(values []Value) bool {
	if len(values) == 2 {
		return values[0].Keyword() == "not" && isOperand(values[1])
	}
	for i, v := range values {
		joiner := v.Keyword()
		if i%2 == 0 && !isOperand(v) || i%2 == 1 && (joiner != values[1].Keyword() || joiner != "and" && joiner != "or") {
			return false
		}
	}
	return len(values)%2 == 1
}

func isOperand(v Value) bool {
	return v.Kind == Function || v.Kind == TooDeep || v.Kind == Brackets && v.Text == "("
}

func operand(v Value, test func(Value) Truth) Truth {
	switch {
	case v.Kind == TooDeep:
		return Maybe
	case v.Kind == Brackets && isCondition(v.Args):
		return Condition(v.Args, test)
	}
	return test(v)
}
