package setup

// jsonServers is a serverList under one key of a JSON file.
type jsonServers struct {
	*jsonFile
	key            string
	namesTransport bool
}

func (f jsonServers) servers() map[string]any {
	all, _ := f.get(f.key).(map[string]any)
	return all
}

func (f jsonServers) add(name string, words []string) {
	entry := map[string]any{"command": words[0], "args": words[1:]}
	if f.namesTransport {
		entry["type"] = "stdio"
	}
	f.set(entry, f.key, name)
}

func (f jsonServers) drop(name string) {
	f.remove(f.key, name)
	f.prune(f.key)
}

func (f jsonServers) relaunch(name, command string, dropped int, added []string) {
	f.set(command, f.key, name, "command")
	args := f.find(f.key, name, "args")
	if args == nil {
		if len(added) > 0 {
			f.set(added, f.key, name, "args")
		}
		return
	}
	switch all := elementsOf(args); {
	case dropped == len(all) && len(added) == 0:
		f.remove(f.key, name, "args")
	case dropped == len(all):
		f.set(added, f.key, name, "args")
	default:
		f.splice(all[0].first.StartOffset, all[dropped].first.StartOffset, leadingItems(added))
	}
}
