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
	if len(values) == 2 && values[0].Keyword() == "not" && isOperand(values[1]) {
		return operand(values[1], test).Not()
	}
	if len(values)%2 == 0 || !isOperand(values[0]) {
		return No
	}
	truth := operand(values[0], test)
	for i := 1; i < len(values); i += 2 {
		joiner := values[i].Keyword()
		switch {
		case joiner != values[1].Keyword() || !isOperand(values[i+1]):
			return No
		case joiner == "and":
			truth = min(truth, operand(values[i+1], test))
		case joiner == "or":
			truth = max(truth, operand(values[i+1], test))
		default:
			return No
		}
	}
	return truth
}

func isOperand(v Value) bool {
	return v.Kind == Function || v.Kind == TooDeep || v.Kind == Brackets && v.Text == "("
}

func operand(v Value, test func(Value) Truth) Truth {
	switch {
	case v.Kind == TooDeep:
		return Maybe
	case v.Kind == Brackets && len(v.Args) > 0 && (v.Args[0].Kind == Brackets || v.Args[0].Keyword() == "not"):
		return Condition(v.Args, test)
	}
	return test(v)
}
