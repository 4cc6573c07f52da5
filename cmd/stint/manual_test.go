//go:build unix

package main

import (
	"bufio"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/creack/pty"

	"github.com/stint/stint/internal/dev/doctest"
)

// TestManual follows the README, the tutorial and each guide as a reader would: at a terminal, in one shell, with a
// home of its own. [doctest.Steps] says how a page is read. A failure prints the real output, to paste into the page.
func TestManual(t *testing.T) {
	t.Parallel()
	pages, err := filepath.Glob("../../docs/guides/*.md")
	must(t, err)
	for _, page := range append(pages, "../../README.md", "../../docs/tutorial.md") {
		t.Run(filepath.Base(page), func(t *testing.T) {
			t.Parallel()
			text, err := os.ReadFile(page)
			must(t, err)
			steps := doctest.Steps(string(text))
			if len(steps) == 0 {
				t.Fatal("the page has no console block")
			}
			takeSteps(t, steps, sceneOf(t, filepath.Base(page)))
		})
	}
}

// A scene is where the reader of a page starts.
type scene struct {
	place
	// home is the directory that the page calls /home/ada.
	home string
	// meanwhile has what others do between the reader's commands.
	meanwhile map[string]func()
}

// sceneOf returns the scene of a page. Most start in Ada's repository, which has one commit and no store.
func sceneOf(t *testing.T, page string) scene {
	if page == "team.md" {
		return sceneWithHost(t)
	}
	agent, err := os.ReadFile("../../scripts/demo-agent.sh")
	must(t, err)
	home := newPlace(t).sub("..")
	home.write("stint/scripts/demo-agent.sh", string(agent))
	if page == "tutorial.md" { // it starts in a clone of stint, with no settings of git
		must(t, os.Remove(filepath.Join(home.dir, ".gitconfig")))
		return scene{place: home.sub("stint"), home: home.dir}
	}
	home.git("init", "--quiet", "app")
	app := asAda(home.sub("app"))
	if page == "README.md" { // it names no client, so the project's settings do
		app.write(".stint/run.toml", `command = "sh $HOME/stint/scripts/demo-agent.sh"`)
		app.ok("init", "--no-scaffold")
		app.ok("config", "set", "trust", "all")
	}
	return scene{place: app, home: home.dir}
}

// sceneWithHost starts in a clone from a host that has pull requests.
func sceneWithHost(t *testing.T) scene {
	h := newFakeHost(t, "gh")
	app := asAda(h.clone("app"))
	app.git("push", "--quiet", "--set-upstream", "origin", "main")
	return scene{place: app, home: h.dir, meanwhile: map[string]func(){
		"bob comments": func() { h.say(remark{by: "bob", file: "limit.conf", body: "Is five enough?"}) },
		"bob merges":   func() { h.merge("squash") },
	}}
}

// asAda makes Ada the user of a repository, and gives it a first commit.
func asAda(p place) place {
	p.git("config", "--global", "user.name", "Ada")
	p.git("config", "--global", "user.email", "ada@example.com")
	p.git("commit", "--quiet", "--allow-empty", "--message", "Start")
	return p
}

func takeSteps(t *testing.T, steps []doctest.Step, s scene) {
	sh := startShell(s.place)
	for _, step := range steps {
		if step.Meanwhile != "" {
			happen, known := s.meanwhile[step.Meanwhile]
			if !known {
				t.Fatalf("the scene has no %q", step.Meanwhile)
			}
			happen()
			continue
		}
		output, failed := sh.run(step.Command)
		output = strings.ReplaceAll(output, s.home, "/home/ada")
		if !step.Shows(output) || failed != step.Fails() {
			t.Errorf("the page does not show this (failed: %t):\n$ %s\n%s", failed, step.Command, output)
		}
	}
}

// A shell runs commands on a terminal, one after another, so that cd and variables last.
type shell struct {
	t                 testing.TB
	terminal, trigger *os.File
	screen            *bufio.Reader
	commandFile       string
}

// endOfOutput follows what a command printed, and its exit status follows that.
const endOfOutput = '\x1e'

func startShell(p place) shell {
	// Commands come by a file and a pipe, and not by the terminal, which would echo them.
	const loop = `while read -r _ <&3; do . "$0" 3<&-; printf '\036%d\n' $?; done`
	commandFile := filepath.Join(p.t.TempDir(), "command")
	triggered, trigger, err := os.Pipe()
	must(p.t, err)
	defer triggered.Close()
	midday := fmt.Sprintf("TZ=Etc/GMT%+d", time.Now().UTC().Hour()-12) // so that no page spans two days
	cmd := p.with("TERM=dumb", "GIT_PAGER=cat", "DEMO_PAUSE=0", midday).command("sh", "-c", loop, commandFile)
	cmd.ExtraFiles = []*os.File{triggered}
	terminal, err := pty.StartWithSize(cmd, &pty.Winsize{Rows: 40, Cols: 100})
	must(p.t, err)
	p.t.Cleanup(func() {
		_ = trigger.Close()
		_ = terminal.Close()
		_ = cmd.Wait()
	})
	return shell{t: p.t, terminal: terminal, trigger: trigger, screen: bufio.NewReader(terminal), commandFile: commandFile}
}

// run returns what a command printed. It answers yes to any question.
func (sh shell) run(command string) (output string, failed bool) {
	must(sh.t, os.WriteFile(sh.commandFile, []byte(command+"\n"), 0o666))
	_, err := sh.trigger.WriteString("\n")
	must(sh.t, err)
	var shown strings.Builder
	for {
		b, err := sh.screen.ReadByte()
		if err != nil {
			sh.t.Fatalf("the shell ended in %s: %v\n%s", command, err, shown.String())
		}
		if b == endOfOutput {
			break
		}
		shown.WriteByte(b)
		if strings.HasSuffix(shown.String(), "[y/N] ") {
			_, err := sh.terminal.WriteString("y\n")
			must(sh.t, err)
		}
	}
	status, err := sh.screen.ReadString('\n')
	must(sh.t, err)
	output = regexp.MustCompile(`\r+\n`).ReplaceAllString(shown.String(), "\n")
	return output, strings.TrimSpace(status) != "0"
}
