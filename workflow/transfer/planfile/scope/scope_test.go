package scope

import (
	"strings"
	"testing"
)

// sketch shows the scope of a task, whose first line is its title, and "?" if it leaves out a path that it names.
func sketch(task string) string {
	title, body, _ := strings.Cut(task, "\n")
	f := Find(title, body)
	words, leavesOut := NewLayout(nil, []Finding{f}).Scope(f)
	if leavesOut {
		words = append(words, "?")
	}
	return strings.Join(words, " ")
}

func check(t *testing.T, cases map[string]string) {
	t.Helper()
	for task, want := range cases {
		if got := sketch(task); got != want {
			t.Errorf("%q\n got %s\nwant %s", task, got, want)
		}
	}
}

func TestWhatAPathIs(t *testing.T) {
	check(t, map[string]string{
		"Edit `src/a.go:12-30`, app/[id]/page.tsx and docs/":                   "src/a.go app/[id]/page.tsx docs/",
		"Create /app/api/[...bed].ts":                                          "app/api/[...bed].ts",
		"Create [id]/bed.ts and web/(yard)/a.ts":                               "[id]/bed.ts web/(yard)/a.ts",
		"Update README, Dockerfile and .env.example":                           "**/README* **/Dockerfile **/.env.example",
		"Update README in README.md":                                           "**/README.md",
		"Edit `/home/me/farm/c.py`":                                            "**/c.py",
		"Edit /home/me/farm/src/beds/c.py":                                     "**/src/beds/c.py",
		"Create `internal/...` and apps/shed":                                  "**/internal/** apps/shed",
		`Edit C:\farm\c.py`:                                                    "**/c.py",
		"Edit ~/.farm/config.toml and /etc/farm.conf":                          "",
		"Add Chart.js, sql.js and Node.js":                                     "",
		"Draw beds with Plotter.js":                                            "",
		"Add `..._wet.py`":                                                     "**/*_wet.py",
		"Create Bed.js":                                                        "**/Bed.js",
		"Serve /api/beds/ and `/app/beds`, for read/write":                     "",
		"Publish the schema at /beds.json":                                     "",
		"Link https://example.com/b.js":                                        "",
		"Create `db/<date>_beds.sql` and web/{north,south}.go":                 "db/*_beds.sql web/{north,south}.go",
		"Create `public/_redirects` and .husky/pre-push":                       "public/_redirects .husky/pre-push",
		"Add `GET /beds/:id`, `tools/list` and `.active`":                      "",
		"Redirect `/docs/` to the shed":                                        "",
		"Create `Seed Lists/peas.md`":                                          "Seed Lists/peas.md",
		"Keep the order of lock/`spawn`, and of reset/播种":                      "",
		"Swap Bed.dig/Bed.sow for a hoe":                                       "",
		"Make the beds in src/a.go log each drop to logs/wet.log":              "src/a.go",
		"Créer le fichier beds.json":                                           "**/beds.json",
		"Dig deep, so that the count of worms ends up as one key of beds.json": "",
		"Update [the beds](../../src/beds.go)":                                 "src/beds.go",
		"Sow in farm/src/beds":                                                 "farm/src/beds",
		"lib/bed.dartを作成":                                                      "lib/bed.dart",
		"Make farm/gui/tabs/a.py, gui/tabs/b.py":                               "farm/gui/tabs/a.py **/gui/tabs/b.py",
		"Dig\n- _Files: src/a.ts_":                                             "src/a.ts",
	})
}

func TestTitles(t *testing.T) {
	check(t, map[string]string{
		"Bed model (`src/bed.go`)":                                             "src/bed.go",
		"Seed beds, rows, etc. in db/seed.go":                                  "db/seed.go",
		"Add tests: sow, check and pick in t/bed_test.go":                      "t/bed_test.go",
		"Create src/a.go using src/b.go, per plan.md":                          "src/a.go ?",
		"Create src/a.go as described in docs/a.md":                            "src/a.go ?",
		"Paint it\n- Open `src/bed.css`\n- Add a green":                        "src/bed.css",
		"Review src/a.go, and mend it if need be":                              "src/a.go",
		"Copy old/src/a.go to src/b.go":                                        "**/src/b.go ?",
		"Move old/src/a.go to src/a.go":                                        "**/old/src/a.go **/src/a.go",
		"Warn of each pattern in src/a.go":                                     "src/a.go",
		"Create src/a.go, following the pattern in src/b.go":                   "src/a.go ?",
		"Create .gitignore (bin/, *.log, .env)":                                "**/.gitignore",
		"Create .gitignore and .env.example":                                   "**/.gitignore **/.env.example",
		"Put the seeds in the `/seeds` folder":                                 "**/seeds/**",
		"Create public/bed.ico":                                                "public/bed.ico",
		"Create a.go and b.go in src/beds/":                                    "src/beds/a.go src/beds/b.go",
		"Create src/beds/ (a.go, b.go)":                                        "src/beds/",
		"Make the layout with src/beds/ and src/shed/":                         "src/beds/ src/shed/",
		"Water daily via jobs.go":                                              "**/jobs.go",
		"Add cases to src/a_test.go: a nested file (docs/a.md)":                "src/a_test.go ?",
		"Test that dry beds do not sprout, whatever the light, in t/a_test.go": "t/a_test.go",
		"Sow in src/a.go without touching src/b.go":                            "src/a.go ?",
		"Mend the links in src/a.go, which is similar to src/b.go":             "src/a.go ?",
		"Check src/a.go and its `_test.go`":                                    "src/a.go",
		"Finish `plans/beds-execplan.md`":                                      "",
		"Edit `farm::beds::Bed.h`":                                             "**/Bed.h",
		"Create db/YYYYMMDD_HHMM_beds.sql and db/TIMESTAMP_peas.sql":           "db/*_beds.sql db/*_peas.sql",
		"Put it in src/a.go (in the shed, not `src/b.go`)":                     "src/a.go ?",
		"Configure Trowel.js":                                                  "",
		"Route beds (PHP/Next.js style)":                                       "",
		"Create src/a.go, adapted from old farm src/b.go":                      "src/a.go ?",
		"Create src/a.go, based on the pattern at src/b.go":                    "src/a.go ?",
		"Edit src/a.go, and add `beds/:id/edit`":                               "src/a.go",
		"Create src/a.go with `Output docs/beds.png`":                          "src/a.go",
		"Add Tone.js mocks":                                                    "",
		"Create `Sources/Farm/{Beds,Shed}`":                                    "Sources/Farm/{Beds,Shed}",
		"Add a form to src/a.go. On save, merge its values into beds.yaml":     "src/a.go",
		"Ring the bell from src/bell.go":                                       "src/bell.go",
		"Create src/a.go with the types from src/b.go":                         "src/a.go ?",
		"Save the harvest to harvest.json":                                     "",
		"`src/a.go` を確認・更新":                                                    "src/a.go",
		"Create a.go in `farm/beds`":                                           "farm/beds/a.go",
		"Add build/ to .gitignore":                                             "**/.gitignore",
		"Move the beds from src/a.go to src/b.go":                              "src/a.go src/b.go",
		"Copy old/a.go to new/a.go":                                            "new/a.go ?",
		"Sow in src/a.go and delete src/b.go":                                  "src/a.go src/b.go",
		"Review and update quickstart.md":                                      "**/quickstart.md",
		"Run quickstart.md, and `go vet src/a.go`":                             "",
		"Run the generator to update docs/a.md":                                "docs/a.md",
		"Verify that src/a.go is there":                                        "src/a.go",
		"Keep src/a.go as it is":                                               "?",
		"Test sowing in tests/sow.py":                                          "tests/sow.py",
		"Validate the depth in src/sow.py":                                     "src/sow.py",
		"Write tests for src/sow.py":                                           "?",
		"Add beds.json backups":                                                "**/beds.json",
		"在 src/a.go 中实现播种，使用 src/b.go":                                         "src/a.go ?",
		`Show "No beds yet. Dig one!" in index.html`:                           "**/index.html",
		"Edit src/a.go, with a note that points to the docs/ x":                "src/a.go ?",
	})
}

func TestBodies(t *testing.T) {
	check(t, map[string]string{
		"Dig\n**Files:**\n- Create: `src/a.go`\n- Test: `test/a.go`\n- Read: `src/b.go`\n\nRun: `sh t/all.sh`": "src/a.go test/a.go ?",
		"Dig\n**File:** `src/a.go`\n- It has `old.go`\n- Update `src/b.go` too":                                "src/a.go **/old.go src/b.go",
		"Dig\nIn `src/a.go`, add a spade that is\nlike the one in `src/b.go`.":                                 "src/a.go ?",
		"Dig\n- `src/a.go`: the spade\n- `src/b.go` has the rake":                                              "src/a.go src/b.go",
		"Dig\n**Create:**\n- `src/beds/` package":                                                              "src/beds/",
		"Dig\nThe spade is kept in `src/a.go` for now.":                                                        "src/a.go",
		"Dig\n- Do not edit `src/a.go` or update `src/b.go`":                                                   "?",
		"Dig\n**Acceptance criteria:**\n- The spade is in src/a.go":                                            "src/a.go",
		"Dig\n```go\n// src/a.go\nvar a int\n\n// src/b.go\n```":                                               "src/a.go src/b.go",
		"Dig\n**Files:**\n- Create: `.spade`\n\n- [ ] Drop `.rake`. It is in `src/b.go`":                       "**/.spade src/b.go",
		"Dig\n**File:** `src/a.go`\n```sh\ngit add src/a.go go.sum uv.lock && git commit\n```":                 "src/a.go **/go.sum **/uv.lock",
		"Dig\nCreate `.env.local` (hidden by `.gitignore` as `.env*`)":                                         "**/.env.local **/.gitignore",
		"Dig\n```\nbeds/\n├── a.go  # peas\n└── old/\n    └── b.go\n```":                                       "**/a.go **/b.go",
		"Dig\nEdit `src/a.go`, with the same flags as `src/b.go`.":                                             "src/a.go ?",
		"Dig\nCreate `src/bed_{1-5}.go` and scripts/sow":                                                       "src/bed_*.go scripts/sow",
		"Dig\nLet it add/rename/ drop a bed in src/a.go":                                                       "src/a.go",
		"在 `specs/001-beds/quickstart.md` 记录结果":                                                                "specs/001-beds/quickstart.md",
		"记录高度、宽度到 `specs/001-beds/quickstart.md`":                                                              "specs/001-beds/quickstart.md",
		"Create .beds/old/ directory":                                                                          ".beds/old/",
		"Add `.glb` models in `public/beds/`":                                                                  "public/beds/",
		"Dig\nCreate:\n- dependency list: `requirements.txt`":                                                  "**/requirements.txt",
		"Dig\nwrites: [src/a.go, app/[id]/b.go]":                                                               "src/a.go app/[id]/b.go",
		"Create `.dev.vars` file":                                                                              "**/.dev.vars",
		"Set up: `src/`, `docs/` and `.gitignore`":                                                             "src/ docs/ **/.gitignore",
		"创建 beds/ 目录":                                                                            "**/beds/**",
		"Dig\n#### `src/a.go`\nSpades live here.":                                                "src/a.go",
		"Dig\n```go\n// src/a.go\nimport \"src/b.go\"\n```":                                      "src/a.go",
		"Dig\n- Edit `src/a.go`\n- Validation: add a case to `src/a_test.go`, run `t/b_test.go`": "src/a.go src/a_test.go ?",
		"Dig\n- Turn the soil\n- Log it in `NOTES.md` and update README.md":                      "?",
		"Write the docs\n- Turn the soil\n- Update README.md":                                    "**/README.md",
		"Dig\nCreate `beds.json`\n- with two beds":                                               "**/beds.json",
		"Dig\n```sh\nmkdir -p src/beds\ngit add src/a.go \\\n  src/b.go\n```":                    "src/beds src/a.go src/b.go",
		"Dig\n```\nsrc/\n  a.go   -- peas\n  old/b.go\n```":                                      "**/a.go **/old/b.go",
		"Dig\n```python\nbed.go\n```":                                                            "",
		"Dig\nEdit `src/a.go`, which fetches prices off 123.md":                                  "src/a.go",
		"Dig\nIn `src/a.sh`, the VERSION is two":                                                 "src/a.sh",
		"Dig\n- Generate it: protoc --go_out=. beds.proto":                                       "**/beds.proto",
	})
}

func TestATaskWorksOnTheOneFileAboveIt(t *testing.T) {
	for _, c := range []struct{ outer, title, want string }{
		{"Changes to src/a.go", "Add a spade", "src/a.go"},
		{"Changes to src/a.go", "Edit src/b.go", "src/b.go"},
		{"Changes to src/a.go", "Write tests", ""},
		{"Changes to src/a_test.go", "Write tests", "src/a_test.go"},
		{"Changes to src/a.go and src/b.go", "Add a spade", ""},
		{"Changes to src/beds/", "Add a spade", ""},
	} {
		f := Find(c.title, "").Within(Find(c.outer, ""))
		scope, _ := NewLayout(nil, nil).Scope(f)
		if got := strings.Join(scope, " "); got != c.want {
			t.Errorf("%q under %q has the scope %q", c.title, c.outer, got)
		}
	}
}

func TestWhereAPathIs(t *testing.T) {
	for _, c := range []struct{ project, otherTask, title, want string }{
		{"", "", "Edit beds/a.go", "beds/a.go"},
		{"", "Edit farm/beds/b.go", "Edit beds/new/a.go", "**/beds/new/a.go"},
		{"", "Edit src/b.go", "Edit beds/a.go and docs/a.md", "**/beds/a.go docs/a.md"},
		{"", "Edit packages/web/b.go", "Edit src/a.go", "**/src/a.go"},
		{"beds/b.go", "Edit src/b.go", "Edit beds/new/a.go", "beds/new/a.go"},
		{"src/c.go web/src/beds/b.go", "", "Edit src/beds/a.go and src/d.go", "**/src/beds/a.go src/d.go"},
		{"tests/b.go", "Edit web/tests/a.go", "Edit tests/a.go", "**/tests/a.go"},
		{"Makefile main.go cmd/main.go", "", "Edit Makefile and main.go", "Makefile **/main.go"},
		{"", "", "Paint a.go, and translate it all for en.json", "**/a.go"},
		{"web/en.json", "", "Paint a.go, and translate it all for en.json", "**/a.go **/en.json"},
		{"", "Create web/en.json", "Paint a.go, and translate it all for en.json", "**/a.go **/en.json"},
		{"src/b.go", "", "Edit beds/a.go", "**/beds/a.go"},
		{"web/src/b.go", "Edit src/b.go", "Edit tests/a.go", "**/tests/a.go"},
		{"", "Create web/BedPanel.tsx", "Create web/Pea.tsx, and show it in `BedPanel`", "web/Pea.tsx web/BedPanel.tsx"},
		{"", "Create web/BedPanel.tsx", "Show a pea in `BedPanel`", ""},
		{"bin/b", "", "Create `bin/sow`", "bin/sow"},
	} {
		f := Find(c.title, "")
		scope, _ := NewLayout(strings.Fields(c.project), []Finding{f, Find(c.otherTask, "")}).Scope(f)
		if got := strings.Join(scope, " "); got != c.want {
			t.Errorf("%+v has the scope %q", c, got)
		}
	}
}

func TestASpanWithSpacesIsAPathIfTheProjectHasIt(t *testing.T) {
	f := Find("Edit `my farm/beds/a.go`, then `go vet beds/a.go`", "")
	scope, _ := NewLayout([]string{"my farm/beds/a.go"}, []Finding{f}).Scope(f)
	if got := strings.Join(scope, ", "); got != "my farm/beds/a.go" {
		t.Errorf("the scope is %q", got)
	}
}
