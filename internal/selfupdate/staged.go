package selfupdate

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"time"

	"github.com/stint/stint/internal/lib/text"
	"github.com/stint/stint/workflow/record"
)

// Staged is a new binary whose checksum and version are verified, and that is not installed yet.
type Staged struct{ path, target string }

func (s *Staged) fill(ctx context.Context, source Source, r Release) error {
	archive, err := source.download(ctx, r)
	if err != nil {
		return err
	}
	binary, err := r.openBinary(archive)
	if err != nil {
		return record.Invalid.Errorf("cannot take %s from %s: %w", r.binaryName(), r.archive, err)
	}
	if err := s.write(binary); err != nil {
		return record.Unavailable.Errorf("cannot unpack %s: %w", r.archive, err)
	}
	return s.checkVersion(ctx, r.Version)
}

// write makes the file durable, so that a crash after the swap cannot leave an empty binary.
func (s *Staged) write(binary io.Reader) error {
	installed, err := os.Stat(s.target)
	if err != nil {
		return err
	}
	f, err := os.Create(s.path)
	if err != nil {
		return err
	}
	_, err = io.Copy(f, binary)
	return errors.Join(err, f.Chmod(installed.Mode().Perm()), f.Sync(), f.Close())
}

func (s *Staged) checkVersion(ctx context.Context, want string) error {
	var got struct {
		Version string `json:"version"`
	}
	data, err := s.run(ctx, filepath.Dir(s.path), "version")
	if err == nil {
		err = json.Unmarshal(data, &got)
	}
	if err == nil && got.Version != want {
		err = fmt.Errorf("it reports the version %q", text.Cut(got.Version, 80))
	}
	if err != nil {
		return record.Invalid.Errorf("the downloaded binary is not a working stint %s: %w", want, err).
			WithHint("nothing was changed; tell whoever publishes stint")
	}
	return nil
}

// Reconcile has the new binary update a project's scaffold. It returns that binary's report as raw JSON,
// since a newer version may give it another shape.
func (s *Staged) Reconcile(ctx context.Context, project string) (json.RawMessage, error) {
	report, err := s.run(ctx, project, "upgrade", "--scaffold-only")
	if err != nil {
		return nil, record.Invalid.Errorf("the new binary could not reconcile the scaffold, so it was not installed: %w",
			err).
			WithHint("fix that, and run stint upgrade again")
	}
	return report, nil
}

// run returns the data of a command of the new binary.
func (s *Staged) run(ctx context.Context, dir string, args ...string) (json.RawMessage, error) {
	ctx, cancel := context.WithTimeout(ctx, time.Minute)
	defer cancel()
	var stderr bytes.Buffer
	cmd := exec.CommandContext(ctx, s.path, append(args, "--format", "json")...)
	cmd.Dir = dir
	cmd.Stderr = &stderr
	cmd.WaitDelay = time.Second
	out, failed := cmd.Output()
	var reply struct {
		Error string          `json:"error"`
		Data  json.RawMessage `json:"data"`
	}
	malformed := json.Unmarshal(out, &reply)
	switch {
	case reply.Error != "":
		return nil, errors.New(reply.Error)
	case failed != nil && stderr.Len() > 0:
		return nil, fmt.Errorf("%w: %s", failed, text.Cut(text.Line(stderr.String()), 400))
	case failed != nil:
		return reply.Data, failed
	}
	return reply.Data, malformed
}

// Swap installs the new binary. Processes that run the old one go on doing so.
func (s *Staged) Swap() error {
	swap := os.Rename
	if runtime.GOOS == "windows" {
		swap = renameOverRunning
	}
	return record.Unavailable.Wrap(swap(s.path, s.target))
}

// renameOverRunning is for Windows, which lets a running binary be renamed but not replaced.
func renameOverRunning(staged, target string) error {
	leftovers, _ := os.ReadDir(filepath.Dir(target))
	for _, entry := range leftovers {
		if old, _ := filepath.Match(".stint-old-*", entry.Name()); old {
			// One that still runs waits for the next upgrade.
			_ = os.Remove(filepath.Join(filepath.Dir(target), entry.Name()))
		}
	}
	aside := filepath.Join(filepath.Dir(target), fmt.Sprint(".stint-old-", time.Now().UnixNano()))
	if err := os.Rename(target, aside); err != nil {
		return err
	}
	if err := os.Rename(staged, target); err != nil {
		return errors.Join(err, os.Rename(aside, target))
	}
	return nil
}

// Discard removes what is left of the staging.
func (s *Staged) Discard() { _ = os.RemoveAll(filepath.Dir(s.path)) }
