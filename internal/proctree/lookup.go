package proctree

import "time"

// Info describes a running process.
type Info struct {
	ID, Parent int
	// Name is the program's file name, which the system may have cut short.
	Name string
	// Born orders the starts of this machine's processes. What it counts from differs by system.
	Born time.Duration
}
