package state

import (
	"cmp"
	"fmt"
	"os"

	"github.com/stint/stint/gitstore"
	"github.com/stint/stint/internal/lib/disk"
	"github.com/stint/stint/internal/lib/jsonx"
	"github.com/stint/stint/workflow/record"
)

const (
	settingsFile = "settings.json"
	// ContactFile records the last contact with the remote.
	ContactFile = "contact.json"
)

// CloneSettings returns this clone's settings.
func (s *Store) CloneSettings() (settings record.CloneSettings, err error) {
	dir := s.files.Repo().LocalDir()
	data, err := dir.Read(settingsFile)
	if data != nil && err == nil {
		err = jsonx.Unmarshal(data, &settings)
		if err != nil {
			err = fmt.Errorf("%s is damaged; correct or remove it: %w", dir.Join(settingsFile), err)
		}
	}
	return settings, record.Unavailable.Wrap(err)
}

// Configure changes this clone's settings.
func (s *Store) Configure(change func(*record.CloneSettings) error) error {
	dir := s.files.Repo().LocalDir()
	unlock, err := dir.Lock(settingsFile + ".lock")
	if err != nil {
		return record.Unavailable.Wrap(err)
	}
	defer unlock()
	settings, err := s.CloneSettings()
	if err != nil {
		return err
	}
	before := settings
	if err := change(&settings); err != nil || settings == before {
		return err
	}
	if err := s.checkSettings(before, settings); err != nil {
		return err
	}
	if settings.Address == "" && (before.Address != "" || settings.Remote != before.Remote) {
		if err := os.RemoveAll(dir.Join(ContactFile)); err != nil { // it is about the remote that was left
			return record.Unavailable.Wrap(err)
		}
	}
	return record.Unavailable.Wrap(saveSettings(settings, dir))
}

// saveSettings keeps a URL's password from other accounts, unless they share the repository.
func saveSettings(s record.CloneSettings, dir disk.Dir) error {
	data, err := jsonx.Indented(s)
	if err != nil {
		return err
	}
	err = dir.Publish(settingsFile, func(f *os.File) error {
		if dir.Shared == 0 && gitstore.WithoutPassword(s.Remote) != s.Remote {
			_ = f.Chmod(0o600) // not every file system has modes
		}
		if _, err := f.Write(data); err != nil {
			return err
		}
		return f.Sync()
	})
	if err != nil {
		return err
	}
	return disk.SyncDir(dir.Path)
}

func (s *Store) checkSettings(before, settings record.CloneSettings) error {
	var f record.Faults
	record.OneOf(&f, "sync", cmp.Or(settings.Mode, record.Live))
	if settings.Ref != before.Ref && settings.Ref != "" {
		if _, err := s.files.Repo().Git().Run("check-ref-format", settings.Ref); err != nil {
			f.Add("sync-ref", "%.80q is not a name that git allows for a branch", gitstore.WithoutPassword(settings.Ref))
		}
	}
	return f.Err()
}

// SaveLocal replaces a local file that is not worth the wait for the disk.
func (s *Store) SaveLocal(name string, value any) error {
	data, err := jsonx.Indented(value)
	if err != nil {
		return err
	}
	return s.files.Repo().LocalDir().Publish(name, func(f *os.File) error {
		_, err := f.Write(data)
		return err
	})
}
