package proctree

import (
	"errors"
	"fmt"
	"os"
	"strconv"
	"strings"
	"time"
)

// clockTick is the unit of times in /proc, on every architecture that Go supports.
const clockTick = 10 * time.Millisecond

// Lookup describes the process with that id.
func Lookup(id int) (Info, error) {
	stat, err := os.ReadFile(fmt.Sprintf("/proc/%d/stat", id))
	if err != nil {
		return Info{}, err
	}
	// The program's name is in brackets, and may itself hold any character.
	text := string(stat)
	start, end := strings.IndexByte(text, '('), strings.LastIndexByte(text, ')')
	fields := strings.Fields(text[end+1:])
	const parentField, startField = 1, 19
	if start < 0 || len(fields) <= startField {
		return Info{}, fmt.Errorf("the status of process %d is cut short", id)
	}
	parent, errParent := strconv.Atoi(fields[parentField])
	ticks, errTicks := strconv.ParseInt(fields[startField], 10, 64)
	return Info{ID: id, Parent: parent, Name: text[start+1 : end], Born: time.Duration(ticks) * clockTick}, errors.Join(errParent, errTicks)
}
