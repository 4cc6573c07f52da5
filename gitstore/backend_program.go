package gitstore

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/stint/stint/internal/lib/git"
)

// program is the backend that leaves everything to git.
type program struct {
	repo *Repo

	// One "git cat-file --batch" serves all reads.
	reader   *exec.Cmd
	requests io.WriteCloser
	replies  *bufio.Reader
}

// durably prefixes a git call so that it syncs what it writes and runs no hook.
func durably(args ...string) []string {
	settings := []string{"-c", "core.fsync=all", "-c", "core.fsyncMethod=fsync", "-c", "core.hooksPath=" + os.DevNull}
	return append(settings, args...)
}

// patiently prefixes a git call so that it waits for another program's lock on a ref.
func patiently(args ...string) []string {
	patience := strconv.FormatInt(refLockPatience.Milliseconds(), 10)
	settings := []string{"-c", "core.filesRefLockTimeout=" + patience, "-c", "reftable.lockTimeout=" + patience}
	return append(settings, args...)
}

func (p *program) readRef(name string) (ID, error) {
	// Of git's commands only this one tells a broken ref from a missing one, and only by a warning.
	run := p.repo.Git().WithEnv("LC_ALL=C")
	cmd := run.Command(context.Background(), "for-each-ref", "--format=%(refname) %(objectname)", name)
	out, err := cmd.CombinedOutput()
	if err != nil || bytes.Contains(out, []byte("broken ref")) {
		return "", fmt.Errorf("reading %s: %w", name, errors.Join(err, errors.New(strings.TrimSpace(string(out)))))
	}
	for line := range strings.SplitSeq(string(out), "\n") {
		if value, ok := strings.CutPrefix(line, name+" "); ok {
			return ParseID(value)
		}
	}
	return "", nil
}

func (p *program) readObject(id ID, _ int64) (object, error) {
	if err := p.startReader(); err != nil {
		return object{}, err
	}
	if _, err := io.WriteString(p.requests, id.String()+"\n"); err != nil {
		return object{}, errors.Join(err, p.close())
	}
	header, err := p.replies.ReadString('\n')
	if err != nil {
		return object{}, errors.Join(err, p.close())
	}
	fields := strings.Fields(header)
	if len(fields) != 3 {
		return object{}, errMissing
	}
	size, err := strconv.Atoi(fields[2])
	if err != nil {
		return object{}, errors.Join(err, p.close())
	}
	data := make([]byte, size+1) // a newline follows the object
	if _, err := io.ReadFull(p.replies, data); err != nil {
		return object{}, errors.Join(err, p.close())
	}
	return object{id: id, kind: kindNamed(fields[1]), data: data[:size]}, nil
}

func (p *program) startReader() error {
	if p.reader != nil {
		return nil
	}
	cmd := p.repo.Git().WithEnv("GIT_NO_LAZY_FETCH=1").Command(context.Background(), "cat-file", "--batch")
	requests, err := cmd.StdinPipe()
	if err != nil {
		return err
	}
	replies, err := cmd.StdoutPipe()
	if err != nil {
		return err
	}
	if err := cmd.Start(); err != nil {
		return err
	}
	p.reader = cmd
	p.requests = requests
	p.replies = bufio.NewReader(replies)
	return nil
}

func (p *program) write(objects []object) (func(), error) {
	var pack bytes.Buffer
	if _, _, err := encodePack(&pack, objects, p.repo.hashSize()); err != nil {
		return nil, err
	}
	run := p.repo.Git().WithInput(bytes.NewReader(pack.Bytes()))
	if len(objects) < packThreshold {
		_, err := run.Run(durably("unpack-objects", "-q")...)
		return func() {}, err
	}
	out, err := run.Run(durably("index-pack", "--stdin", "--keep")...)
	_, name, _ := strings.Cut(out, "\t")
	return func() { _ = os.Remove(filepath.Join(packDir(p.repo), "pack-"+name+".keep")) }, err
}

func (p *program) swapRef(name string, old, next ID) error {
	_, err := p.repo.Git().Run(durably(patiently("update-ref", "--no-deref", name, next.String(), old.String())...)...)
	if git.ExitCode(err) > 0 {
		now, readErr := p.readRef(name)
		if readErr == nil && now != old {
			return errMoved
		}
	}
	return err
}

func (p *program) close() error {
	if p.reader == nil {
		return nil
	}
	reader := p.reader
	p.reader = nil
	_ = p.requests.Close()
	_, _ = io.Copy(io.Discard, p.replies)
	return reader.Wait()
}
