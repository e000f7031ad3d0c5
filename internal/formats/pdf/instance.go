package pdf

import (
	"context"
	"encoding/binary"
	"errors"
	"math"
	"strings"
	"unicode/utf16"

	"github.com/tetratelabs/wazero/api"
)

// handle is an address in an instance's memory, or any other 32-bit argument.
type handle = uint64

// scratchSize is the room for the arguments and results of one call.
const scratchSize = 8 << 10

var errStopped = errors.New("the PDF is damaged, or needs more memory than the engine may use")

// instance calls PDFium's C interface. go-pdfium's own wrappers allocate an
// identifier for each result, which is too slow for each letter of a book and
// hides whether two results are the same object.
//
// After the first failure, which err keeps, every call returns zero.
type instance struct {
	ctx       context.Context
	module    api.Module
	memory    api.Memory
	functions map[string]api.Function
	stack     [12]uint64
	scratch   handle
	err       error
}

func newInstance(ctx context.Context, module api.Module) *instance {
	i := &instance{ctx: ctx, module: module, memory: module.Memory(), functions: map[string]api.Function{}}
	i.call("FPDF_InitLibrary")
	i.scratch = i.allocate(scratchSize)
	return i
}

func (i *instance) call(name string, arguments ...handle) handle {
	if i.err != nil {
		return 0
	}
	function := i.functions[name]
	if function == nil {
		if function = i.module.ExportedFunction(name); function == nil {
			i.err = errors.New("the PDF engine lacks " + name)
			return 0
		}
		i.functions[name] = function
	}
	copy(i.stack[:], arguments)
	if function.CallWithStack(i.ctx, i.stack[:]) != nil {
		i.err = errStopped
		return 0
	}
	return i.stack[0]
}

// pointer calls a function that returns an address, or zero.
func (i *instance) pointer(name string, arguments ...handle) handle {
	return handle(uint32(i.call(name, arguments...)))
}

func (i *instance) integer(name string, arguments ...handle) int {
	return int(int32(i.call(name, arguments...)))
}

func (i *instance) succeeds(name string, arguments ...handle) bool {
	return i.integer(name, arguments...) != 0
}

// count calls a function that counts things, and returns a negative number for none.
func (i *instance) count(name string, arguments ...handle) handle {
	return handle(max(0, i.integer(name, arguments...)))
}

func (i *instance) allocate(size int) handle {
	address := i.pointer("malloc", handle(size))
	if address == 0 && i.err == nil {
		i.err = errStopped
	}
	return address
}

// bytes returns a part of the instance's memory, which is valid until the next call.
func (i *instance) bytes(address handle, size int) []byte {
	if data, ok := i.memory.Read(uint32(address), uint32(size)); ok && i.err == nil {
		return data
	}
	return make([]byte, size)
}

// slot is the address of the nth eight bytes of the scratch space, where a call can leave a result.
func (i *instance) slot(n handle) handle { return i.scratch + 8*n }

func (i *instance) double(slot handle) float64 {
	return math.Float64frombits(binary.LittleEndian.Uint64(i.bytes(i.slot(slot), 8)))
}

func (i *instance) word(slot handle) uint32 {
	return binary.LittleEndian.Uint32(i.bytes(i.slot(slot), 4))
}

func (i *instance) float(slot handle) float64 { return float64(math.Float32frombits(i.word(slot))) }

// floats returns the structure of up to eight floats that a call left at the start of the scratch space.
func (i *instance) floats() (values [8]float64) {
	data := i.bytes(i.scratch, 4*len(values))
	for n := range values {
		values[n] = float64(math.Float32frombits(binary.LittleEndian.Uint32(data[4*n:])))
	}
	return values
}

// putFloats writes a structure of floats for the next call.
func (i *instance) putFloats(slot handle, values ...float64) handle {
	data := i.bytes(i.slot(slot), 4*len(values))
	for n, value := range values {
		binary.LittleEndian.PutUint32(data[4*n:], math.Float32bits(float32(value)))
	}
	return i.slot(slot)
}

// key writes a short name for the next call.
func (i *instance) key(name string) handle {
	copy(i.bytes(i.slot(8), len(name)+1), name+"\x00")
	return i.slot(8)
}

// textSlot and textSize are where a call can leave text. Longer text is not returned.
const textSlot, textSize = 16, scratchSize - 8*textSlot

// narrowText calls a function whose last arguments are a buffer and its size, and which returns the size of its text.
func (i *instance) narrowText(name string, arguments ...handle) string {
	return strings.TrimRight(string(i.leftText(i.count(name, append(arguments, i.slot(textSlot), textSize)...))), "\x00")
}

// wideText is narrowText for UTF-16.
func (i *instance) wideText(name string, arguments ...handle) string {
	return fromUTF16(i.leftText(i.count(name, append(arguments, i.slot(textSlot), textSize)...)))
}

func (i *instance) leftText(size handle) []byte {
	if size > textSize {
		return nil
	}
	return i.bytes(i.slot(textSlot), int(size))
}

func fromUTF16(data []byte) string {
	units := make([]uint16, len(data)/2)
	for n := range units {
		units[n] = binary.LittleEndian.Uint16(data[2*n:])
	}
	return strings.TrimRight(string(utf16.Decode(units)), "\x00")
}

func floatArgument(value float64) handle { return api.EncodeF32(float32(value)) }
