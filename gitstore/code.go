package gitstore

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/stint/stint/internal/lib/git"
)

// Code reads and writes the trees and commits of the user's own history, which
// in a usual repository takes no process. Objects are named in hexadecimal, as
// git prints them. It is not safe for concurrent use.
type Code struct {
	repo    *Repo
	backend backend
	known   map[ID]object
	// unfetched has the reason for each object that a partial clone could not fetch.
	unfetched map[string]error
	// unsaved lists what was made since the last [Code.Save].
	unsaved []object
}

// OpenCode returns the code of a repository. It touches no file.
func OpenCode(repo *Repo) *Code {
	c := &Code{repo: repo, backend: &program{repo: repo}, known: map[ID]object{}, unfetched: map[string]error{}}
	if repo.native() {
		c.backend = &native{repo: repo}
	}
	return c
}

// Close releases open files and helper processes. What was not saved is dropped.
func (c *Code) Close() error { return c.backend.close() }

// Save writes the objects that were made, so that git can read them. It writes them
// loose, because any pack that a backend writes counts as one of the store's own.
func (c *Code) Save() error {
	for batch := range slices.Chunk(c.unsaved, packThreshold-1) {
		release, err := c.backend.write(batch)
		if err != nil {
			return err
		}
		release()
	}
	c.unsaved = nil
	return nil
}

// read is readLocal, but a partial clone asks its promisor remote for what it lacks, once.
func (c *Code) read(name string) (object, error) {
	o, err := c.readLocal(name)
	if _, invalid := ParseID(name); err == nil || invalid != nil || !c.repo.config.partial() {
		return o, err
	}
	if c.unfetched[name] == nil { // git fetches an object as it reads it
		_, c.unfetched[name] = c.repo.worktreeGit().WithoutPrompts().Run(durably("cat-file", "-t", name)...)
	}
	if cause := c.unfetched[name]; cause != nil {
		return o, fmt.Errorf("fetching the object %s into this partial clone: %w", name, cause)
	}
	return c.readLocal(name)
}

func (c *Code) readLocal(name string) (object, error) {
	id, err := ParseID(name)
	if err != nil || len(id) != int(c.repo.hashSize()) {
		return object{}, fmt.Errorf("%.80q: %w", name, errMissing)
	}
	if o, ok := c.known[id]; ok {
		return o, nil
	}
	empty := c.repo.hashSize().object(treeKind, nil)
	if id == empty.id {
		return empty, nil // git knows it without storing it
	}
	o, err := c.backend.readObject(id, whole)
	if err != nil {
		return o, fmt.Errorf("reading the object %s: %w", name, err)
	}
	c.known[id] = o
	return o, nil
}

func (c *Code) put(k kind, data []byte) string {
	o := c.repo.hashSize().object(k, data)
	if _, ok := c.known[o.id]; !ok {
		c.known[o.id] = o
		c.unsaved = append(c.unsaved, o)
	}
	return o.id.String()
}

// Has reports whether the repository has an object. Unlike the other reads, it never fetches.
func (c *Code) Has(name string) (bool, error) {
	_, err := c.readLocal(name)
	if errors.Is(err, errMissing) {
		return false, nil
	}
	return err == nil, err
}

// Blob returns the contents of a file.
func (c *Code) Blob(name string) ([]byte, error) {
	o, err := c.read(name)
	return o.data, err
}

// BlobID returns the name that a file with these contents has.
func (c *Code) BlobID(data []byte) string {
	return c.repo.hashSize().object(blobKind, data).id.String()
}

// PutBlob makes a file's contents an object.
func (c *Code) PutBlob(data []byte) string { return c.put(blobKind, data) }

// An Entry is a file, a submodule or a directory in a tree.
type Entry struct{ Mode, Name, ID string }

// IsDir reports whether the entry is a tree.
func (e Entry) IsDir() bool { return e.Mode == dirMode }

// DirEntry returns the entry for a tree.
func DirEntry(name, id string) Entry { return Entry{Mode: dirMode, Name: name, ID: id} }

// Tree lists one directory, in git's order.
func (c *Code) Tree(name string) ([]Entry, error) {
	o, err := c.read(name)
	if err != nil {
		return nil, err
	}
	if o.kind != treeKind {
		return nil, fmt.Errorf("%s is a %s, not a tree", name, o.kind)
	}
	listing, err := parseTree(o.data, c.repo.hashSize())
	entries := make([]Entry, len(listing))
	for i, e := range listing {
		entries[i] = Entry{Mode: strings.TrimLeft(e.mode, "0"), Name: e.name, ID: e.id.String()}
	}
	return entries, err
}

// PutTree makes a tree of entries in any order.
func (c *Code) PutTree(entries []Entry) (string, error) {
	listing := make(tree, len(entries))
	for i, e := range entries {
		id, err := ParseID(e.ID)
		if err != nil {
			return "", err
		}
		listing[i] = treeEntry{mode: e.Mode, name: e.Name, id: id}
	}
	slices.SortFunc(listing, compareEntries)
	return c.put(treeKind, listing.encode()), nil
}

// A CodeCommit is what stint needs to know of a commit of the user's history.
type CodeCommit struct {
	Tree    string
	Parents []string
	// Time is the committer's, in seconds.
	Time    int64
	Message string
}

// Commit reads a commit. It reports false for an object of another type.
func (c *Code) Commit(name string) (commit CodeCommit, isCommit bool, _ error) {
	o, err := c.read(name)
	if err != nil || o.kind != commitKind {
		return commit, false, err
	}
	header, message, _ := strings.Cut(string(o.data), "\n\n")
	commit.Message = message
	for line := range strings.SplitSeq(header, "\n") {
		key, value, _ := strings.Cut(line, " ")
		switch key {
		case "tree":
			commit.Tree = value
		case "parent":
			commit.Parents = append(commit.Parents, value)
		case "committer":
			// Like git, read a broken time as zero.
			_, _ = fmt.Sscan(value[strings.LastIndexByte(value, '>')+1:], &commit.Time)
		}
	}
	return commit, true, nil
}

// PutCommit makes an unsigned commit in stint's name. Equal arguments give the same commit, in any clone.
func (c *Code) PutCommit(commit CodeCommit) string {
	var data bytes.Buffer
	fmt.Fprintf(&data, "tree %s\n", commit.Tree)
	for _, parent := range commit.Parents {
		fmt.Fprintf(&data, "parent %s\n", parent)
	}
	fmt.Fprintf(&data, "author stint <stint@localhost> %d +0000\n", commit.Time)
	fmt.Fprintf(&data, "committer stint <stint@localhost> %d +0000\n", commit.Time)
	fmt.Fprintf(&data, "\n%s\n", commit.Message)
	return c.put(commitKind, data.Bytes())
}

// Branch returns the commit of a branch, given as its full ref, or "" if there is none.
func (c *Code) Branch(ref string) (string, error) {
	id, err := c.backend.readRef(ref)
	return id.String(), err
}

// Head returns what a worktree, given by its git directory, has checked out. The
// branch is a full ref, or "" if HEAD is detached. The commit is "" before the first.
func (c *Code) Head(gitDir string) (branch, commit string, _ error) {
	if !c.repo.native() {
		return c.askForHead(gitDir)
	}
	data, err := os.ReadFile(filepath.Join(gitDir, "HEAD"))
	if err != nil {
		return "", "", err
	}
	branch, symbolic := strings.CutPrefix(strings.TrimSpace(string(data)), "ref: ")
	if !symbolic {
		return "", branch, nil
	}
	commit, err = c.Branch(branch)
	if err != nil { // the branch may be a symbolic ref too
		return c.askForHead(gitDir)
	}
	return branch, commit, nil
}

func (c *Code) askForHead(gitDir string) (branch, commit string, err error) {
	run := c.repo.Git().WithEnv("GIT_DIR=" + gitDir)
	branch, err = run.Run("symbolic-ref", "--quiet", "HEAD")
	if err != nil && git.ExitCode(err) != 1 {
		return "", "", err
	}
	commit, err = run.Run("rev-parse", "--verify", "--quiet", "HEAD")
	if err != nil && git.ExitCode(err) != 1 {
		return "", "", err
	}
	return branch, commit, nil
}
