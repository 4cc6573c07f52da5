package forge

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/stint/stint/internal/lib/git"
	"github.com/stint/stint/internal/lib/text"
)

const (
	callLimit = time.Minute
	pageSize  = 100
	mostPages = 100
)

// A call is one run of a program. Users' text is in stdin or in files, never in args.
type call struct {
	program string
	args    []string
	stdin   []byte
	files   []file
}

type file struct{ name, content string }

type output struct {
	stdout []byte
	stderr string
}

// run starts the program in a directory of its own, where no repository gives it other defaults.
func (c call) run(ctx context.Context) (output, error) {
	dir, err := os.MkdirTemp("", "stint-forge")
	if err != nil {
		return output{}, err
	}
	defer os.RemoveAll(dir)
	for _, f := range c.files {
		if err := os.WriteFile(filepath.Join(dir, f.name), []byte(f.content), 0o600); err != nil {
			return output{}, err
		}
	}
	ctx, cancel := context.WithTimeout(ctx, callLimit)
	defer cancel()
	var stdout, stderr bytes.Buffer
	cmd := exec.CommandContext(ctx, c.program, c.args...)
	cmd.Dir = dir
	cmd.Env = append(git.Environ(), "NO_COLOR=1", "CLICOLOR_FORCE=0", "GH_FORCE_TTY=")
	cmd.Stdin = bytes.NewReader(c.stdin)
	cmd.Stdout = &stdout
	cmd.Stderr = &stderr
	cmd.WaitDelay = time.Second
	err = cmd.Run()
	out := output{stdout.Bytes(), stderr.String()}
	if err != nil {
		return out, fmt.Errorf("%s failed: %w: %s", c.program, err, excerpt(out.stderr+" "+stdout.String()))
	}
	return out, nil
}

func excerpt(s string) string { return text.Cut(text.Line(strings.ToValidUTF8(s, "")), 500) }

// An api sends one request to a host, and returns the body of its answer. The request's body is JSON, or nil.
type api func(ctx context.Context, method, endpoint string, body []byte) ([]byte, error)

// A refusal is an answer with an HTTP status of failure.
type refusal struct {
	error
	status int
}

// statusOf returns the HTTP status behind an error, or zero.
func statusOf(err error) int {
	r, _ := errors.AsType[refusal](err)
	return r.status
}

// statusAfter reads the three digits that follow a prefix in a text, or returns zero.
func statusAfter(s, prefix string) int {
	_, rest, _ := strings.Cut(s, prefix)
	status, _ := strconv.Atoi(rest[:min(len(rest), 3)])
	return status
}

// jsonAPI is the api command of gh or glab.
func jsonAPI(program, host string) api {
	return func(ctx context.Context, method, endpoint string, body []byte) ([]byte, error) {
		args := []string{"api", "--hostname=" + host, "--method=" + method}
		if body != nil {
			args = append(args, "--header=Content-Type: application/json", "--input=-")
		}
		out, err := call{program: program, args: append(args, endpoint), stdin: body}.run(ctx)
		if err != nil {
			return nil, refusal{err, statusAfter(out.stderr, "HTTP ")}
		}
		return out.stdout, nil
	}
}

// teaAPI is the api command of tea, which takes a body field by field, and exits with 0 whatever the status.
func teaAPI(login string) api {
	return func(ctx context.Context, method, endpoint string, body []byte) ([]byte, error) {
		c := call{program: "tea", args: []string{"api", "--login=" + login, "--method=" + method, "--include"}}
		for name, value := range gjson.ParseBytes(body).Map() {
			c.args = append(c.args, "--Field="+name+"=@"+name)
			c.files = append(c.files, file{name, value.Str + "\n"}) // tea drops one line break
		}
		c.args = append(c.args, endpoint)
		out, err := c.run(ctx)
		if err != nil {
			return nil, err
		}
		_, statusLine, _ := strings.Cut(out.stderr, "HTTP/")
		if status := statusAfter(statusLine, " "); status/100 != 2 {
			return nil, refusal{fmt.Errorf("tea failed: HTTP %d: %s", status, excerpt(string(out.stdout))), status}
		}
		return out.stdout, nil
	}
}

func get[Out any](ctx context.Context, a api, endpoint string) (Out, error) {
	return decode[Out](a(ctx, "GET", endpoint, nil))
}

func send[Out, In any](ctx context.Context, a api, method, endpoint string, in In) (out Out, _ error) {
	body, err := json.Marshal(in)
	if err != nil {
		return out, err
	}
	return decode[Out](a(ctx, method, endpoint, body))
}

func decode[Out any](data []byte, err error) (out Out, _ error) {
	if err != nil {
		return out, err
	}
	if err := json.Unmarshal(data, &out); err != nil {
		return out, fmt.Errorf("the host's answer cannot be read: %w", err)
	}
	return out, nil
}

// list gets every page. sizeName is the host's name for the size of one, which it may lower: so only a page that
// is shorter than the first shows the end.
func list[Item any](ctx context.Context, a api, endpoint, sizeName string) (all []Item, _ error) {
	separator := "?"
	if strings.Contains(endpoint, "?") {
		separator = "&"
	}
	full := 1
	for n := 1; n <= mostPages; n++ {
		page, err := get[[]Item](ctx, a, fmt.Sprintf("%s%s%s=%d&page=%d", endpoint, separator, sizeName, pageSize, n))
		if err != nil {
			return nil, err
		}
		all = append(all, page...)
		if len(page) < full {
			return all, nil
		}
		full = len(page)
	}
	return nil, fmt.Errorf("%s has more than %d pages", endpoint, mostPages)
}
