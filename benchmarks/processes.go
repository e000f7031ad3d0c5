package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"
)

// processTree lists a process and its descendants.
func processTree(pid int) []int {
	tree := []int{pid}
	lists, _ := filepath.Glob(fmt.Sprintf("/proc/%d/task/*/children", pid))
	for _, list := range lists {
		children, _ := os.ReadFile(list)
		for child := range strings.FieldsSeq(string(children)) {
			tree = append(tree, processTree(must(strconv.Atoi(child)))...)
		}
	}
	return tree
}

// treeCPU adds up the processor time of a tree, with that of its processes that have ended.
func treeCPU(pid int) (total time.Duration) {
	const tick = 10 * time.Millisecond
	for _, pid := range processTree(pid) {
		stat, err := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
		if err != nil {
			continue
		}
		fields := strings.Fields(string(stat[strings.LastIndex(string(stat), ")"):]))
		for _, ticks := range fields[12:16] { // utime, stime, cutime, cstime
			total += time.Duration(must(strconv.Atoi(ticks))) * tick
		}
	}
	return total
}

// treeMemory adds up proportional set sizes, so that shared pages count once.
func treeMemory(pid int) (total int) {
	for _, pid := range processTree(pid) {
		total += memoryOf(pid, "Pss:")
	}
	return total
}

// memoryOf returns one of a process's memory figures in bytes, or zero if it has ended.
func memoryOf(pid int, field string) int {
	figures, _ := os.ReadFile(fmt.Sprintf("/proc/%d/smaps_rollup", pid))
	_, rest, _ := strings.Cut(string(figures), "\n"+field)
	var kilobytes int
	_, _ = fmt.Sscan(rest, &kilobytes)
	return kilobytes << 10
}
