package main

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"
)

// A project is a directory to run things in: a work tree, and the yardstick's file beside it.
type project struct {
	*bench
	dir, db string
}

// newProject returns a repository with one commit and an empty store.
func (b *bench) newProject() project {
	root := must(os.MkdirTemp(b.scratch, "project"))
	p := project{b, filepath.Join(root, "tree"), filepath.Join(root, "baseline.db")}
	check(os.Mkdir(p.dir, 0o777))
	p.git("init", "--quiet")
	p.git("commit", "--quiet", "--allow-empty", "--message", "start")
	p.data("init", "--no-scaffold")
	return p
}

// loaded returns a project with an approved plan, which the yardstick has too.
func (b *bench) loaded(planFile string) project {
	p := b.newProject()
	p.data("plan", "submit", p.data("plan", "import", "--file", planFile, "--fields", "plan").Get("plan.id").String())
	if b.baseline != "" && planFile != b.realPlan { // it cannot read forward references
		p.output(b.baseline, p.db, "import", planFile)
	}
	settle()
	return p
}

// in returns the project as seen from another directory.
func (p project) in(dir string) project {
	p.dir = dir
	return p
}

// worktrees adds linked worktrees until there are n.
func (p project) worktrees(n int) []project {
	trees := []project{p}
	for i := 1; i < n; i++ {
		trees = append(trees, p.in(fmt.Sprintf("%s-%d", p.dir, i)))
		p.git("worktree", "add", "--quiet", "--detach", trees[i].dir)
	}
	return trees
}

func (p project) remove() { check(os.RemoveAll(filepath.Dir(p.db))) }

func (p project) command(program string, args ...string) *exec.Cmd {
	cmd := exec.Command(program, args...)
	cmd.Dir, cmd.Env = p.dir, []string{"HOME=" + p.scratch, "PATH=" + os.Getenv("PATH")}
	return cmd
}

// output runs a program that must succeed.
func (p project) output(program string, args ...string) string {
	cmd := p.command(program, args...)
	var stdout, stderr bytes.Buffer
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	if err := cmd.Run(); err != nil {
		check(fmt.Errorf("%s %q: %w: %.2000s%.2000s", filepath.Base(program), args, err, &stdout, &stderr))
	}
	return strings.TrimSpace(stdout.String())
}

func (p project) git(args ...string) { p.output("git", args...) }

// data runs stint and returns the data of its reply.
func (p project) data(args ...string) gjson.Result {
	return gjson.Get(p.output(p.stint, args...), "data")
}

// job runs a program and discards its output. %d in an argument stands for the run, counted from one.
func (p project) job(program string, args ...string) job {
	return func(run int) {
		numbered := make([]string, len(args))
		for i, arg := range args {
			numbered[i] = strings.ReplaceAll(arg, "%d", strconv.Itoa(run+1))
		}
		if err := p.command(program, numbered...).Run(); err != nil {
			p.output(program, numbered...) // it says why
			check(err)
		}
	}
}

// ours is a job of stint.
func (p project) ours(args ...string) job { return p.job(p.stint, args...) }

// theirs is a job of the yardstick, or nil without one.
func (p project) theirs(args ...string) job {
	if p.baseline == "" {
		return nil
	}
	return p.job(p.baseline, append([]string{p.db}, args...)...)
}

// peak returns the memory of one run of stint, in MB.
func (p project) peak(args ...string) float64 {
	return must(strconv.ParseFloat(p.output(must(os.Executable()), append([]string{"-peak", "--", p.stint}, args...)...), 64))
}
