package planfile

import (
	"regexp"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"
)

// A vocabulary holds the patterns by which the plans of other tools are read.
type vocabulary struct {
	// box, stamp, tag, named and bare each match at the start of a line.
	box, stamp, tag, named, bare *regexp.Regexp
	// finished is what marks a heading as done.
	finished *regexp.Regexp
	// These tell a heading's subject. Work overrules the other two.
	criteria, background, work *regexp.Regexp
	// ordering is the heading of a section on the order of the work.
	ordering *regexp.Regexp
	// generic is a title that fits any plan.
	generic *regexp.Regexp
	// needs is followed by what a task waits for, and relation stands between two tasks in a sentence.
	needs, relation, reference      *regexp.Regexp
	file, folder, notFile, strayBox *regexp.Regexp
}

var patterns = sync.OnceValue(func() *vocabulary {
	const (
		number = `\d+(?:\.\d+)*[a-z]?`
		list   = `(?:(?:tasks?|steps?|s|and|through|to)\b|[A-Z]{0,5}-?\d[\w.]*|[\s,&+#–-])*`
		end    = `(?:\s*[:：、)\]–—]|\.?\s+-\s|\.?\s|\.?$)\s*`
	)
	re := regexp.MustCompile
	return &vocabulary{
		box:   re(`^\[([ xX~/!?>-]|✓|✔\x{fe0f}?|✅)?\](\\?\*)?(?:\s+|$)`),
		stamp: re(`^(?:\(\d{4}-\d\d-\d\d[^)]*\)|\d{4}-\d\d-\d\d(?:[ T][\d:]+ ?(?:Z|UTC)?)?)[\s:–—-]*`),
		tag:   re("^`?" + `\[([\pL\d][\pL\d ,_+-]{0,23})\]` + "`?" + `(?:\s+|$)|^\((P)\)\s+`),
		named: re(`^((?i:task|step|phase|milestone|stage|part|chunk|wave|sprint|change|fix|commit|slice|` +
			`session|iteration|batch|day|week|pr|` +
			`tarea|tarefa|tâche|aufgabe|paso|passo|étape|schritt|fase|etapa|` +
			`задача|шаг|этап|任务|步骤|阶段|タスク|ステップ|フェーズ))` +
			`(?:\s*#?([A-Z]?` + number + `[A-Z]?)|\s+([A-Z]|[IVX]+))` + end),
		bare: re(`^\[?(T-?` + number + `|[A-Z]{1,5}-?\d\d+[a-z]?|[A-Z]\.?\d+(?:\.\d+)+|\d+(?:\.\d+)+[a-z]?|T\d+[-.]\w+)` + end +
			`|^(\d{1,3}[a-z]?|[A-Z]{1,2}[.-]?\d+[a-z]?|[A-H])(?:[.:)]\s|[：、]|\s[–—]\s)\s*`),
		finished: re(`✅|✔|^~~.*~~$|\[[xX]\]|[(\[–—-] ?(?i:done|completed?)[)\]]?$|\b(?:DONE|COMPLETED?)$`),
		// "Email verification" is a feature, so such a word counts only where it leads or has a usual word before it.
		criteria: re(`(?i)acceptance|crit[eéè]r|definition of done|done when|check ?list|self-review|prerequisite|` +
			`precondition|test plan|manual test|quality gate|constitution|out of scope|non-goals|` +
			`^(?:(?:final|manual|automated|open|resolved|unresolved|post-\w+|end-to-end|testing (?:and|&)|how to) )?` +
			`(?:verif\w+|validation|questions|success|future)(?:$| ?[&/:(]| (?:and|steps|plan|strategy|commands|metrics|` +
			`work|ideas|enhancements|improvements|considerations)\b)|` +
			`验收|驗收|[标標][准準]$|^(?:验证|驗證|検証).{0,2}$|完了条件|受け入れ`),
		background: re(`(?i)^(?:\w+ )?(?:context|overview|background|summary|goals?|purpose|problems?|motivation|risks?|` +
			`notes?|assumptions|decisions?|alternatives|findings|analysis|references|legend|rollback|surprises|` +
			`outcomes|root causes?|edge cases|considerations|constraints|requirements)(?:$| ?[&/:(]| and | log| statement)|` +
			`^(?:current|existing|why)\b|^(?:\w+ )?files(?:$| to | changed| modified| touched)|^(?:testing|tests)$|` +
			`背景|概述|概要|目的|目标|目標|风险|リスク`),
		work: re(`(?i)^(?:(?:proposed|key|detailed|concrete|required|code|recommended|planned) )?` +
			`(?:implementation|execution|changes|steps|tasks?|to-?dos?|milestones|phases|plan|approach|progress|work|` +
			`solution|fix(?:es)?)\b(?: (?:plan|steps|tasks|changes|details|order|sequence|phases|of work|required|` +
			`breakdown|list|items|checklist))?(?:$| ?[:(])|实施|实现步骤|^(?:マイルストーン|実装手順|里程碑)`),
		ordering: re(`(?i)dependency graph|task dependencies|(?:execution|implementation|build) order|parallel`),
		generic:  re(`(?i)^(?:implementation )?(?:plan|tasks?|task list|todo)?$`),
		// "After 3 tries" names no task, and "after T003" does.
		needs: re(`(?i)(?:^|[(\[;,.|–—-] ?|\s{2})[\s_]*(?:depends(?: on)?|dependenc(?:y|ies)|deps|blocked by|` +
			`prerequisites?)\b[:_\s]*(` + list + `)|\b(?:requires|after|depends on):? ((?:task|step|T-?\d)` + list + `)`),
		relation:  re(`[\d)] (?:(depends? on|requires?)|blocks?|(?:must complete )?before) `),
		reference: re(`\b([A-Z]{0,5}-?\d+(?:\.\d+)*[a-z]?)(?: ?(?:-|–|through|to) ?([A-Z]{0,5}-?\d+(?:\.\d+)*[a-z]?))?`),
		file: re(`(?:[\w\]*}]\.(?:go|mod|rs|py|rb|php|java|kts?|swift|cs|csproj|c|h|cc|cpp|hpp|[cm]?[jt]sx?|vue|svelte|astro|` +
			`dart|exs?|lua|scala|zig|sh|ps1|sql|prisma|proto|graphql|html|s?css|mdx?|rst|txt|json|ya?ml|toml|xml|ini|tf|gradle|` +
			`a?xaml|razor|cshtml|sln|plist|erb|hs|ml|nix|gd|sol|cmake|cfg|conf|properties|ipynb|svg|bats|feature)|` +
			`(?:^|/)(?:Makefile|Dockerfile|Gemfile|[Jj]ustfile|\.[a-z]+(?:ignore|rc|config|attributes)|\.env[.\w]*))$`),
		folder: re(`^(?:src|lib|apps?|internal|cmd|pkg|tests?|docs|packages|crates|backend|frontend|scripts)/`),
		// Libraries, and the papers that a plan was made from.
		notFile:  re(`^[A-Z][A-Za-z\d]*\.js(?:$|/)|^(?:plan|spec|research|design|requirements|quickstart|data-model|tasks)\.md$`),
		strayBox: re(`(?m)^[\s>]*(?:[-*+] )?\[[ xX]\] `),
	}
})

// A caption is a heading or the first line of an item, taken apart: "- [x] T004 [P] [US1] Add the model".
type caption struct {
	boxed, ticked, optional, parallel bool
	// word is what stands before the id, as "task" in "Task 3".
	word, id string
	tags     []string
	// whole is the text without its box and tags, and rest is also without its id.
	whole, rest string
	// runsOn is set if the id is part of a sentence, as in "Milestone 1 is complete", so that rest makes no title.
	runsOn bool
	// stamp is the time that stood before it.
	stamp string
}

func captionOf(line string) (c caption) {
	p := patterns()
	line = strings.TrimSpace(line)
	if m := p.box.FindStringSubmatch(line); m != nil {
		c.boxed = true
		c.ticked = m[1] != "" && !strings.ContainsAny(m[1], " ~/!?>-")
		c.optional = m[2] != ""
		line = line[len(m[0]):]
	}
	line = withoutBold(line)
	c.stamp = p.stamp.FindString(line)
	line = line[len(c.stamp):]
	c.whole = c.cutTags(line)
	c.rest = c.whole
	// A picture may stand before the number.
	start := strings.TrimLeftFunc(c.whole, func(r rune) bool { return r == ' ' || r > 0x7f && endsWord(r) })
	if m := p.named.FindStringSubmatch(start); m != nil {
		c.word = strings.ToLower(m[1])
		c.id = m[2] + m[3]
		c.rest = start[len(m[0]):]
		next, _ := utf8.DecodeRuneInString(c.rest)
		c.runsOn = strings.HasSuffix(strings.TrimSpace(m[0]), c.id) && (unicode.IsLower(next) || next == '(')
	} else if m := p.bare.FindStringSubmatch(start); m != nil {
		c.id = m[1] + m[2]
		c.rest = start[len(m[0]):]
	}
	c.rest = c.cutTags(strings.TrimLeft(c.rest, "–—- "))
	c.ticked = c.ticked || c.boxed && (strings.HasPrefix(c.rest, "~~") || strings.HasPrefix(c.whole, "~~")) // struck out
	c.parallel = c.parallel || strings.Contains(c.rest, " [P]") || strings.HasSuffix(c.rest, " (P)")
	return c
}

func (c caption) title() string {
	if c.runsOn || c.rest == "" {
		return c.whole
	}
	return c.rest
}

// cutTags takes the marks such as [P] and [US1] off the start of a line. An id in brackets stays.
func (c *caption) cutTags(line string) string {
	for {
		m := patterns().tag.FindStringSubmatch(line)
		if m == nil || c.id == "" && patterns().bare.MatchString(line) {
			return line
		}
		if tag := m[1] + m[2]; tag == "P" {
			c.parallel = true
		} else {
			c.tags = append(c.tags, tag)
		}
		line = line[len(m[0]):]
	}
}

// namesTask reports a heading that calls itself a task: "Task 3" or "T003".
func (c caption) namesTask() bool {
	switch c.word {
	case "task", "tarea", "tarefa", "tâche", "aufgabe", "задача", "任务", "タスク":
		return true
	}
	return c.word == "" && strings.HasPrefix(c.id, "T")
}

// withoutBold takes the marks off bold text, and leaves a glob such as src/**/*.go alone.
func withoutBold(line string) string {
	var out strings.Builder
	for {
		before, after, found := strings.Cut(line, "**")
		out.WriteString(before)
		if !found {
			return out.String()
		}
		if strings.HasSuffix(before, "/") || strings.HasPrefix(after, "/") {
			out.WriteString("**")
		}
		line = after
	}
}
