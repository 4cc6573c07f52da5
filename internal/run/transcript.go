package run

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/stint/stint/gitstore"
	"github.com/stint/stint/internal/lib/disk"
	"github.com/stint/stint/internal/lib/text"
	"github.com/stint/stint/internal/run/client"
	"github.com/stint/stint/internal/run/steps"
	"github.com/stint/stint/workflow/record"
)

// Transcripts are local files, named TIME_SUBJECT_UID.log, that only their account can read.
const (
	mostTranscripts     = 2000
	mostTranscriptBytes = 10 << 20
)

// endOfPrompt parts what an agent was told from what it did.
const endOfPrompt = "\n--- the agent\n"

func transcriptsDir(repo *gitstore.Repo) disk.Dir { return repo.LocalDir().Sub(record.TranscriptsDir) }

func subjectName(on record.Owner) string {
	return "_" + strings.ReplaceAll(on.String(), " ", "-") + "_"
}

// A transcript takes all that it is given, and keeps the start. A run is worth more than its log, so it never fails.
type transcript struct {
	file *os.File // nil if it could not be made
	room int
}

// openTranscript starts an attempt's transcript with its prompt, and removes the oldest ones.
func openTranscript(repo *gitstore.Repo, step steps.Step, uid string, request client.Request) *transcript {
	dir := transcriptsDir(repo)
	_ = os.MkdirAll(dir.Path, 0o777)
	old, _ := os.ReadDir(dir.Path) // in the order of their names, and so of their times
	for _, entry := range old[:max(0, len(old)-mostTranscripts+1)] {
		_ = os.Remove(dir.Join(entry.Name()))
	}
	now := time.Now()
	name := now.UTC().Format("20060102-150405.000") + subjectName(step.Owner()) + uid + ".log"
	t := &transcript{room: mostTranscriptBytes}
	t.file, _ = os.OpenFile(dir.Join(name), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	prompt := request.Prompt
	if request.Resume != nil {
		prompt = request.Resume.Prompt
	}
	fmt.Fprintf(t, "--- %s, at %s\n%s%s", step.Actor, now.Format(time.DateTime), strings.TrimSpace(prompt), endOfPrompt)
	return t
}

func (t *transcript) Write(p []byte) (int, error) {
	if t.room > 0 {
		_, _ = t.file.Write(p[:min(len(p), t.room)])
		t.room -= len(p)
		if t.room <= 0 {
			_, _ = t.file.WriteString("\n--- the rest is left out\n")
		}
	}
	return len(p), nil
}

func (t *transcript) Close() { _ = t.file.Close() }

// A TranscriptReader gives what is new in some transcripts, each time that it is asked.
type TranscriptReader struct {
	// Prompts makes it give each attempt's prompt too.
	Prompts bool

	dir disk.Dir
	// subject is part of the name of each file to read, or "" for any.
	subject string
	read    map[string]int64
	// current is the file whose text came last.
	current string
}

// ReadTranscripts returns a reader of all the transcripts of a plan, a phase or a task. For the zero
// owner it starts with the latest transcript, and goes on with whatever any agent writes.
func ReadTranscripts(repo *gitstore.Repo, of record.Owner) *TranscriptReader {
	r := &TranscriptReader{dir: transcriptsDir(repo), read: map[string]int64{}}
	if of != (record.Owner{}) {
		r.subject = subjectName(of)
		return r
	}
	files, _ := os.ReadDir(r.dir.Path)
	for _, file := range files[:max(0, len(files)-1)] {
		if info, err := file.Info(); err == nil {
			r.read[file.Name()] = info.Size()
		}
	}
	return r
}

// Next passes on the whole lines that have been written since the last call, each file's under its heading.
func (r *TranscriptReader) Next(emit func(text string) error) error {
	files, _ := os.ReadDir(r.dir.Path) // there is none before the first run
	for _, file := range files {
		name := file.Name()
		info, err := file.Info()
		if err != nil || !strings.Contains(name, r.subject) || info.Size() <= r.read[name] {
			continue
		}
		news, next, err := linesFrom(r.dir.Join(name), r.read[name])
		if err != nil {
			return err
		}
		if r.read[name] == 0 && !r.Prompts {
			news = withoutPrompt(news)
		}
		r.read[name] = next
		if news == "" {
			continue
		}
		if parts := strings.Split(name, "_"); name != r.current && len(parts) == 3 {
			news = fmt.Sprintf("\n==> %s, attempt %.8s <==\n%s", strings.ReplaceAll(parts[1], "-", " "), parts[2], news)
		}
		r.current = name
		if err := emit(news); err != nil {
			return err
		}
	}
	return nil
}

// withoutPrompt takes the prompt out of the start of a transcript.
func withoutPrompt(start string) string {
	told, done, found := strings.Cut(start, endOfPrompt)
	if !found {
		return start
	}
	heading, _, _ := strings.Cut(told, "\n")
	return heading + " (--prompts shows what it was told)\n" + done
}

// linesFrom returns the whole lines that a file has after an offset, and where they end.
func linesFrom(path string, from int64) (lines string, next int64, _ error) {
	file, err := os.Open(path)
	if err != nil {
		return "", from, record.Unavailable.Wrap(err)
	}
	defer file.Close()
	data, err := io.ReadAll(io.NewSectionReader(file, from, 2*mostTranscriptBytes))
	data = data[:bytes.LastIndexByte(data, '\n')+1]
	return strings.ToValidUTF8(string(data), "?"), from + int64(len(data)), record.Unavailable.Wrap(err)
}

// longestExcerpt is as much as a page takes at once.
const longestExcerpt = 256 << 10

// An Excerpt is what is new in one attempt's transcript.
type Excerpt struct {
	Text string `json:"text"`
	// Next is the offset to read from next.
	Next int64 `json:"next"`
	// Cut is set if there was too much, so that Text is only its end.
	Cut bool `json:"cut,omitempty"`
}

// ReadExcerpt returns the lines of an attempt's transcript after an offset.
func ReadExcerpt(repo *gitstore.Repo, attempt string, from int64) (Excerpt, error) {
	if from < 0 {
		return Excerpt{}, record.Invalid.Errorf("an offset must not be negative")
	}
	dir := transcriptsDir(repo)
	files, _ := os.ReadDir(dir.Path) // there is none before the first run
	at := slices.IndexFunc(files, func(f os.DirEntry) bool { return strings.HasSuffix(f.Name(), "_"+attempt+".log") })
	if at < 0 {
		return Excerpt{}, record.NotFound.Errorf("this clone has no transcript of that attempt")
	}
	lines, next, err := linesFrom(dir.Join(files[at].Name()), from)
	skipped := max(0, len(lines)-longestExcerpt)
	return Excerpt{Text: text.Safe(strings.ToValidUTF8(lines[skipped:], "")), Next: next, Cut: skipped > 0}, err
}
