package overrule

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"

	"picket/internal/homefile"
)

const formatVersion = 1

// file is the path of a versioned list in the home folder.
type file[T any] string

type contents[T any] struct {
	Version int `json:"version"`
	Entries []T `json:"entries"`
}

func (f file[T]) read() ([]T, error) {
	data, err := os.ReadFile(string(f))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	return f.parse(data)
}

// parse takes nil for a file that does not exist.
func (f file[T]) parse(data []byte) ([]T, error) {
	if data == nil {
		return nil, nil
	}
	var stored contents[T]
	if err := json.Unmarshal(data, &stored); err != nil {
		return nil, fmt.Errorf("%s is damaged; mend or delete it: %w", string(f), err)
	}
	if stored.Version != formatVersion {
		return nil, fmt.Errorf("%s is in format %d, and this Picket reads format %d", string(f), stored.Version, formatVersion)
	}
	return stored.Entries, nil
}

func (f file[T]) update(change func([]T) ([]T, error)) error {
	return homefile.Update(string(f), homefile.Private, func(old []byte) ([]byte, error) {
		entries, err := f.parse(old)
		if err == nil {
			entries, err = change(entries)
		}
		if err != nil {
			return nil, err
		}
		return json.MarshalIndent(contents[T]{formatVersion, entries}, "", "  ")
	})
}
