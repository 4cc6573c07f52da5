package main

import (
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/kballard/go-shellquote"
	"github.com/rogpeppe/go-internal/testscript"
	"github.com/tidwall/gjson"
	"golang.org/x/tools/txtar"
)

// TestScripts runs testdata/script/AREA/*.txtar, which specify stint's
// behaviour. A script shows one behaviour, which its name and its first comment
// state. Besides testscript's own commands they have:
//
//	fixture NAME          add the files of AREA/fixtures/NAME.txtar to the script's own
//	project [PLAN]        make a repository with one commit of the script's files, and a store;
//	                      then import and submit the plan in the file PLAN
//	terminal PROGRAM…     run a program on a terminal, whose screen becomes the output
//	fails CODE ARGS…      run stint, which must fail with that code and its exit status
//	json PATH VALUE…      check values of the last output, by their gjson paths
//	match PATH REGEXP     check one of them against a pattern
//	capture NAME PATH     put one of them in the environment
//	absent PATH…          check that the last output leaves out fields that it could have
//
// $AGENT is a command for stint run, which testdata/agent.sh describes.
//
// In a path, * stands for gjson's #, which would start a comment: data.* is a
// length, and data.*.id a list of ids.
//
// json, match and capture fail if the output is not JSON or lacks the path, and
// so do "! json" and "! match". An empty list has no ids, so write "json data []"
// rather than "json data.*.id []".
func TestScripts(t *testing.T) {
	areas, err := filepath.Glob("testdata/script/*")
	must(t, err)
	for _, area := range areas {
		t.Run(filepath.Base(area), func(t *testing.T) {
			t.Parallel()
			testscript.Run(t, testscript.Params{
				Dir: area, Setup: setUpScript, RequireUniqueNames: true,
				Cmds: map[string]func(*testscript.TestScript, bool, []string){
					"fixture": scriptFixture(filepath.Join(area, "fixtures")),
					"project": scriptProject,
					"fails":   scriptFails,
					"json":    onOutput(checkJSON),
					"match":   onOutput(checkMatch),
					"absent":  onOutput(checkAbsent),
					"capture": scriptCapture,
				},
			})
		})
	}
}

// setUpScript starts a script in $WORK with a home directory outside of it.
func setUpScript(env *testscript.Env) error {
	home, err := os.MkdirTemp("", "stint-home")
	if err != nil {
		return err
	}
	env.Defer(func() { _ = os.RemoveAll(home) })
	env.Setenv("HOME", home)
	env.Setenv("TMPDIR", home)
	env.Setenv("GORACE", "atexit_sleep_ms=0")
	agent, err := scriptedAgent()
	if err != nil {
		return err
	}
	env.Setenv("AGENT", agent)
	env.Setenv("LOG", filepath.Join(home, "agents"))
	env.Setenv("SCRIPT", filepath.Join(env.WorkDir, "script.sh"))
	return os.WriteFile(filepath.Join(home, ".gitconfig"), []byte(gitconfig), 0o666)
}

func scriptFixture(dir string) func(*testscript.TestScript, bool, []string) {
	return func(ts *testscript.TestScript, negated bool, args []string) {
		if negated || len(args) != 1 {
			ts.Fatalf("usage: fixture NAME")
		}
		archive, err := txtar.ParseFile(filepath.Join(dir, args[0]+".txtar"))
		ts.Check(err)
		files, err := txtar.FS(archive)
		ts.Check(err)
		ts.Check(os.CopyFS(ts.Getenv("WORK"), files))
	}
}

func scriptProject(ts *testscript.TestScript, negated bool, args []string) {
	if negated || len(args) > 1 {
		ts.Fatalf("usage: project [PLAN]")
	}
	ts.Check(ts.Exec("git", "init", "--quiet"))
	ts.Check(ts.Exec("git", "add", "--all"))
	ts.Check(ts.Exec("git", "commit", "--quiet", "--allow-empty", "--message", "start"))
	ts.Check(ts.Exec("stint", "init", "--name", "demo", "--no-scaffold"))
	if len(args) == 0 {
		return
	}
	ts.Check(ts.Exec("stint", "plan", "import", args[0]))
	slug, err := valueAt(ts.ReadFile("stdout"), "data.plan.slug")
	ts.Check(err)
	ts.Check(ts.Exec("stint", "plan", "submit", slug))
}

func scriptFails(ts *testscript.TestScript, negated bool, args []string) {
	if negated || len(args) == 0 {
		ts.Fatalf("usage: fails CODE ARGS…")
	}
	want := 1
	if args[0] == "usage" {
		want = 2
	}
	exit, failed := errors.AsType[*exec.ExitError](ts.Exec("stint", args[1:]...))
	if !failed || exit.ExitCode() != want {
		ts.Fatalf("want exit status %d, got %v", want, exit)
	}
	ts.Check(checkJSON(ts.ReadFile("stdout"), false, []string{"ok", "false", "code", args[0]}))
}

func scriptCapture(ts *testscript.TestScript, negated bool, args []string) {
	if negated || len(args) != 2 {
		ts.Fatalf("usage: capture NAME PATH")
	}
	value, err := valueAt(ts.ReadFile("stdout"), args[1])
	ts.Check(err)
	if value == "" || value == "null" {
		ts.Fatalf("%s is empty", args[1])
	}
	ts.Setenv(args[0], value)
}

// An outputCheck is an assertion about what a command printed.
type outputCheck func(output string, negated bool, args []string) error

// onOutput makes a script command that applies check to the last output.
func onOutput(check outputCheck) func(*testscript.TestScript, bool, []string) {
	return func(ts *testscript.TestScript, negated bool, args []string) {
		ts.Check(check(ts.ReadFile("stdout"), negated, args))
	}
}

func checkJSON(output string, negated bool, args []string) error {
	if len(args) == 0 || len(args)%2 != 0 {
		return errors.New("usage: json PATH VALUE [PATH VALUE]…")
	}
	for pair := range slices.Chunk(args, 2) {
		got, err := valueAt(output, pair[0])
		if err != nil {
			return err
		}
		if (got == pair[1]) == negated {
			return fmt.Errorf("%s is %s", pair[0], got)
		}
	}
	return nil
}

func checkMatch(output string, negated bool, args []string) error {
	if len(args) != 2 || args[1] == "" {
		return errors.New("usage: match PATH REGEXP")
	}
	pattern, err := regexp.Compile(args[1])
	if err != nil {
		return err
	}
	got, err := valueAt(output, args[0])
	if err != nil {
		return err
	}
	if pattern.MatchString(got) == negated {
		return fmt.Errorf("%s is %s", args[0], got)
	}
	return nil
}

func checkAbsent(output string, negated bool, paths []string) error {
	if negated || len(paths) == 0 {
		return errors.New("usage: absent PATH…")
	}
	for _, path := range paths {
		if err := checkLeftOut(output, path); err != nil {
			return fmt.Errorf("%s: %w", path, err)
		}
	}
	return nil
}

// checkLeftOut checks that the parent of path is an object that lacks the last name but could have it.
// The output cannot tell an omitted field from a misspelt or removed one, so the source decides:
// one of its structs must have all the parent's fields, and this one as optional.
func checkLeftOut(output, path string) error {
	steps := splitPath(path)
	name := steps[len(steps)-1]
	parents, err := follow(output, steps[:len(steps)-1])
	if err != nil {
		return err
	}
	shapes, err := productShapes()
	if err != nil {
		return err
	}
	for _, parent := range parents {
		if !parent.IsObject() {
			return fmt.Errorf("its parent is no object: %s", parent.Raw)
		}
		if value, found := parent.Map()[name]; found {
			return fmt.Errorf("it is %s", value.Raw)
		}
		if !slices.ContainsFunc(shapes, func(s jsonShape) bool { return s[name] && s.fits(parent) }) {
			return fmt.Errorf("no struct has an optional %q beside the fields of %s", name, parent.Raw)
		}
	}
	return nil
}

// valueAt returns the string at path, or the JSON of any other value.
func valueAt(output, path string) (string, error) {
	if _, err := follow(output, splitPath(path)); err != nil {
		return "", fmt.Errorf("%s: %w", path, err)
	}
	value := gjson.Get(output, strings.ReplaceAll(path, "*", "#"))
	if !value.Exists() {
		return "", fmt.Errorf("there is no %s", path)
	}
	if value.Type == gjson.String {
		return value.Str, nil
	}
	return value.Raw, nil
}

// pathStep matches one step of a path. A dot inside a query or a selection does not end it.
var pathStep = regexp.MustCompile(`\*\((?:"[^"]*"|[^")])*\)\*?|\[[^\]]*\]|[^.]+|^$`)

// queryField matches a query such as *(kind=="review"), and captures the field that it tests.
var queryField = regexp.MustCompile(`^\*\(([\w.]+)`)

func splitPath(path string) []string {
	return pathStep.FindAllString(path, -1)
}

// follow returns the values that steps lead to, and fails at the first step that finds none.
// gjson alone would answer [] for a misspelt name after a *, or in a query or a selection.
func follow(output string, steps []string) ([]gjson.Result, error) {
	if !gjson.Valid(output) {
		return nil, fmt.Errorf("the output is not JSON: %q", output)
	}
	values := []gjson.Result{gjson.Parse(output)}
	for i, step := range steps {
		var next []gjson.Result
		for _, value := range values {
			next = append(next, takeStep(value, step)...)
		}
		isLength := step == "*" && i == len(steps)-1 && slices.ContainsFunc(values, gjson.Result.IsArray)
		if isLength && len(next) == 0 {
			return values, nil
		}
		if len(next) == 0 {
			return nil, fmt.Errorf("there is no %s", strings.Join(steps[:i+1], "."))
		}
		values = next
	}
	return values, nil
}

// takeStep returns the values that one step of a path finds in value.
func takeStep(value gjson.Result, step string) []gjson.Result {
	if strings.HasPrefix(step, "*") && !value.IsArray() {
		return nil
	}
	if step == "*" {
		return value.Array()
	}
	if names, isSelection := strings.CutPrefix(step, "["); isSelection {
		for name := range strings.SplitSeq(strings.TrimSuffix(names, "]"), ",") {
			if !value.Get(name).Exists() {
				return nil
			}
		}
	}
	found := value.Get(strings.ReplaceAll(step, "*", "#"))
	if !found.Exists() {
		return nil
	}
	if query := queryField.FindStringSubmatch(step); query != nil && len(value.Get("#."+query[1]).Array()) == 0 {
		return nil
	}
	if strings.HasSuffix(step, ")*") {
		return found.Array()
	}
	return []gjson.Result{found}
}

// A jsonShape has the JSON names of a struct's fields, each with whether it may be left out.
type jsonShape map[string]bool

// fits reports whether every field of object is in the shape.
func (s jsonShape) fits(object gjson.Result) bool {
	for name := range object.Map() {
		if _, found := s[name]; !found {
			return false
		}
	}
	return true
}

// productShapes returns the shape of every struct in the repository's source, apart from its tests.
var productShapes = sync.OnceValues(func() ([]jsonShape, error) {
	index := structIndex{named: map[string][]*ast.StructType{}}
	if err := filepath.WalkDir(filepath.Join("..", ".."), index.visit); err != nil {
		return nil, err
	}
	var shapes []jsonShape
	for _, declared := range index.all {
		shape := jsonShape{}
		index.addFields(shape, declared, nil)
		shapes = append(shapes, shape)
	}
	return shapes, nil
})

// A structIndex collects struct types. Names carry no package, so an embedded name stands for every struct of that name.
type structIndex struct {
	all   []*ast.StructType
	named map[string][]*ast.StructType
}

func (x *structIndex) visit(path string, entry fs.DirEntry, err error) error {
	if err != nil {
		return err
	}
	if entry.IsDir() && slices.Contains([]string{".git", "testdata", "node_modules"}, entry.Name()) {
		return filepath.SkipDir
	}
	if entry.IsDir() || !strings.HasSuffix(path, ".go") || strings.HasSuffix(path, "_test.go") {
		return nil
	}
	file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.SkipObjectResolution)
	if err != nil {
		return err
	}
	for node := range ast.Preorder(file) {
		switch node := node.(type) {
		case *ast.StructType:
			x.all = append(x.all, node)
		case *ast.TypeSpec:
			if declared, isStruct := node.Type.(*ast.StructType); isStruct {
				x.named[node.Name.Name] = append(x.named[node.Name.Name], declared)
			}
		}
	}
	return nil
}

// addFields adds the tagged fields of a struct to shape, with those of the structs that it embeds.
// outer holds the structs that embed this one, which ends a cycle.
func (x *structIndex) addFields(shape jsonShape, declared *ast.StructType, outer []*ast.StructType) {
	if slices.Contains(outer, declared) {
		return
	}
	for _, field := range declared.Fields.List {
		name, options, _ := strings.Cut(jsonTag(field), ",")
		if name != "" {
			shape[name] = shape[name] || strings.Contains(options, "omit")
		} else if len(field.Names) == 0 {
			for _, embedded := range x.named[bareTypeName(field.Type)] {
				x.addFields(shape, embedded, append(outer, declared))
			}
		}
	}
}

func jsonTag(field *ast.Field) string {
	if field.Tag == nil {
		return ""
	}
	return reflect.StructTag(strings.Trim(field.Tag.Value, "`")).Get("json")
}

// bareTypeName returns Task for Task, *Task and model.Task.
func bareTypeName(expr ast.Expr) string {
	switch expr := expr.(type) {
	case *ast.Ident:
		return expr.Name
	case *ast.StarExpr:
		return bareTypeName(expr.X)
	case *ast.SelectorExpr:
		return expr.Sel.Name
	}
	return ""
}

// TestScriptAssertions checks that the scripts' assertions fail where they should.
func TestScriptAssertions(t *testing.T) {
	const reply = `{"ok":true,"data":{"title":"","none":[],"tasks":[{"id":1,"kind":"a.b"},{"id":2,"kind":"c"}]}}`
	checks := map[string]outputCheck{"json": checkJSON, "match": checkMatch, "absent": checkAbsent}
	run := func(output, line string) error {
		line, negated := strings.CutPrefix(line, "! ")
		words := strings.Split(strings.ReplaceAll(line, "EMPTY", ""), " ")
		return checks[words[0]](output, negated, words[1:])
	}

	for _, line := range []string{
		`json ok true data.title EMPTY`,
		`json data.none [] data.none.* 0`,
		`json data.tasks.* 2 data.tasks.*.id [1,2]`,
		`json data.tasks.*(kind=="a.b").id 1`,
		`json data.tasks.*(id>0)*.id [1,2]`,
		`json data.tasks.0.[id,kind] [1,"a.b"]`,
		`! json data.title x`,
		`match data.tasks.1.kind ^c$`,
		`! match data.title .`,
		`absent meta`,
	} {
		if err := run(reply, line); err != nil {
			t.Errorf("%s: %v", line, err)
		}
		for _, output := range []string{"", "ID  TITLE\n", reply[:len(reply)-1], reply + "\nmore"} {
			if run(output, line) == nil {
				t.Errorf("%s passes on %q", line, output)
			}
		}
	}

	for _, line := range []string{
		`json ok true data.title x`,
		`json ok`,
		`json data.titel EMPTY`,
		`json data.tasks.2.id EMPTY`,
		`json data.title.* 0`,
		`json data.tasks.*.di []`,
		`json data.none.*.id []`,
		`json data.tasks.*(knid=="c").id EMPTY`,
		`json data.tasks.*(knid=="c")* []`,
		`json data.tasks.*(kind=="z")*.id []`,
		`json data.tasks.*(kind=="c")*.di []`,
		`json data.tasks.0.[id,knid] [1]`,
		`! json ok true`,
		`! json data.titel x`,
		`! json data.tasks.*.di [1,2]`,
		`match data.title .`,
		`match data.title EMPTY`,
		`match data.title (`,
		`match data.titel ^$`,
		`match ok true false`,
		`! match ok true`,
		`! match data.titel .`,
		`absent`,
		`absent data`,
		`absent meta mtea`,
		`absent claimed_by`, // an optional field, but of another struct
		`absent dtaa.claimed_by`,
		`absent data.title.claimed_by`,
		`absent data.none.*.claimed_by`,
		`! absent data`,
	} {
		if run(reply, line) == nil {
			t.Errorf("%s passes", line)
		}
	}
}

// scriptedAgent returns the command of the agent in testdata/agent.sh.
func scriptedAgent() (string, error) {
	script, err := filepath.Abs("testdata/agent.sh")
	return shellquote.Join("sh", script), err
}
