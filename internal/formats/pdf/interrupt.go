package pdf

import (
	"encoding/binary"
	"errors"
	"slices"
)

var errUnknownModule = errors.New("the WebAssembly module has a form that is not known")

// withCheckpoints rewrites a WebAssembly module so that its loops call an imported
// function, which takes one i32, once in 65,536 turns. The call lets the host stop
// the module and lets Go collect garbage. wazero's own way leaves the module on
// every turn, which makes PDFium three times as slow.
//
// The module is trusted, and imports no globals.
func withCheckpoints(module []byte, checkpoint uint32) ([]byte, error) {
	const headerSize, globalSection, codeSection = 8, 6, 10
	rewritten := slices.Clone(module[:headerSize])
	var count []byte
	for r := (&wasmReader{module[headerSize:]}); len(r.rest) > 0; {
		id := r.take(1)[0]
		section := &wasmReader{r.take(r.number())}
		switch id {
		case globalSection:
			counter := section.number()
			section.rest = slices.Concat(binary.AppendUvarint(nil, counter+1), section.rest, []byte{0x7F, 1, 0x41, 0, 0x0B}) // a mutable i32
			count = countingCode(counter, checkpoint)
		case codeSection:
			code, err := section.functionsWith(count)
			if err != nil || count == nil {
				return nil, errUnknownModule
			}
			section.rest = code
		}
		rewritten = appendSized(append(rewritten, id), section.rest)
	}
	return rewritten, nil
}

// countingCode is: counter++; if counter&0xFFFF == 0 { checkpoint(0) }.
func countingCode(counter uint64, checkpoint uint32) []byte {
	get, set := binary.AppendUvarint([]byte{0x23}, counter), binary.AppendUvarint([]byte{0x24}, counter)
	addOne, ifLowBitsAreZero := []byte{0x41, 1, 0x6A}, []byte{0x41, 0xFF, 0xFF, 0x03, 0x71, 0x45, 0x04, 0x40}
	call := binary.AppendUvarint([]byte{0x41, 0, 0x10}, uint64(checkpoint))
	return slices.Concat(get, addOne, set, get, ifLowBitsAreZero, call, []byte{0x0B})
}

func appendSized(to, data []byte) []byte {
	return append(binary.AppendUvarint(to, uint64(len(data))), data...)
}

type wasmReader struct{ rest []byte }

func (r *wasmReader) take(size uint64) []byte {
	taken := r.rest[:size]
	r.rest = r.rest[size:]
	return taken
}

func (r *wasmReader) number() uint64 {
	value, _ := binary.Uvarint(r.rest)
	r.skipNumbers(1)
	return value
}

func (r *wasmReader) skipNumbers(count uint64) {
	for count > 0 {
		if r.take(1)[0] < 0x80 {
			count--
		}
	}
}

// functionsWith returns a code section with some code at the top of every loop.
func (r *wasmReader) functionsWith(inserted []byte) ([]byte, error) {
	const loop = 0x03
	functions := r.number()
	code := binary.AppendUvarint(nil, functions)
	var rewritten []byte
	for range functions {
		body := &wasmReader{r.take(r.number())}
		uncopied := body.rest
		body.skipNumbers(2 * body.number()) // the locals
		for rewritten = rewritten[:0]; len(body.rest) > 0; {
			opcode := body.take(1)[0]
			if !body.skipOperands(opcode) {
				return nil, errUnknownModule
			}
			if opcode == loop {
				rewritten = append(append(rewritten, uncopied[:len(uncopied)-len(body.rest)]...), inserted...)
				uncopied = body.rest
			}
		}
		code = appendSized(code, append(rewritten, uncopied...))
	}
	return code, nil
}

// skipOperands follows the binary format of WebAssembly 2.0 with exceptions, and reports whether it knows the opcode.
func (r *wasmReader) skipOperands(opcode byte) bool {
	switch {
	case opcode >= 0x45 && opcode <= 0xC4, slices.Contains([]byte{0x00, 0x01, 0x05, 0x0A, 0x0B, 0x0F, 0x1A, 0x1B, 0xD1}, opcode):
	case opcode >= 0x20 && opcode <= 0x26, opcode >= 0x3F && opcode <= 0x42, slices.Contains([]byte{0x02, 0x03, 0x04, 0x08, 0x0C, 0x0D, 0x10, 0xD0, 0xD2}, opcode):
		r.skipNumbers(1)
	case opcode >= 0x28 && opcode <= 0x3E, opcode == 0x11: // loads, stores and call_indirect
		r.skipNumbers(2)
	case opcode == 0x43, opcode == 0x44: // f32.const and f64.const
		r.take(4 << (opcode - 0x43))
	case opcode == 0x0E: // br_table
		r.skipNumbers(r.number() + 1)
	case opcode == 0x1F: // try_table
		r.skipNumbers(1)
		for range r.number() {
			r.skipNumbers(2 - r.number()/2)
		}
	case opcode == 0xFC: // saturating conversions, and bulk memory
		operands := []uint64{8: 2, 9: 1, 10: 2, 11: 1, 12: 2, 13: 1, 14: 2, 15: 1, 16: 1, 17: 1}
		r.skipNumbers(operands[r.number()])
	case opcode == 0xFD:
		r.skipVectorOperands(r.number())
	default:
		return false
	}
	return true
}

func (r *wasmReader) skipVectorOperands(opcode uint64) {
	if opcode <= 11 || opcode >= 84 && opcode <= 93 { // a place in memory
		r.skipNumbers(2)
	}
	if opcode >= 21 && opcode <= 34 || opcode >= 84 && opcode <= 91 { // a lane
		r.take(1)
	}
	if opcode == 12 || opcode == 13 { // a constant or a shuffle
		r.take(16)
	}
}

// importIndex returns the index of a function among a module's imports, all of which must be functions.
func importIndex(module []byte, name string) (uint32, error) {
	const headerSize, importSection = 8, 2
	for r := (&wasmReader{module[headerSize:]}); len(r.rest) > 0; {
		id := r.take(1)[0]
		if section := (&wasmReader{r.take(r.number())}); id == importSection {
			for index := range uint32(section.number()) {
				section.take(section.number())
				if string(section.take(section.number())) == name {
					return index, nil
				}
				section.skipNumbers(2)
			}
		}
	}
	return 0, errUnknownModule
}
