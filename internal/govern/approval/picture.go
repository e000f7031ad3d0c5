package approval

import (
	"os"
	"path/filepath"
	"slices"

	"picket/internal/homefile"
)

// PicturePath returns the file that shows the control behind a waiting request that HasPicture.
func (s *Store) PicturePath(id string) string {
	return filepath.Join(s.pictures, filepath.Base(id)+".png")
}

func (s *Store) keepPicture(id string, picture []byte) error {
	if len(picture) == 0 {
		return nil
	}
	return homefile.Write(s.PicturePath(id), picture, homefile.Private)
}

// removePicturesBut keeps a picture, which may show a private page, no longer than its question waits.
func (s *Store) removePicturesBut(requests []Request) {
	files, _ := os.ReadDir(s.pictures) // There is none before the first picture.
	for _, file := range files {
		if !slices.ContainsFunc(requests, func(r Request) bool { return r.HasPicture && r.ID+".png" == file.Name() }) {
			_ = os.Remove(filepath.Join(s.pictures, file.Name()))
		}
	}
}
