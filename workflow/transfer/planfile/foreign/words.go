package foreign

import (
	"regexp"
	"sync"
)

// A vocabulary holds the patterns by which the plans of other tools are read.
type vocabulary struct {
	// box, stamp, tag, named and bare each match at the start of a caption.
	box, stamp, tag, named, bare *regexp.Regexp
	// numberFirst is a name whose word follows its number, and idComment an id after a title.
	numberFirst, idComment *regexp.Regexp
	// A caption or a status may say that its work is finished, or is in a state that a task cannot start in.
	finished, struckOut, otherState *regexp.Regexp
	// aboutTick is a tick that a title only speaks of, and notBegun the status of work that is still to do.
	aboutTick, notBegun *regexp.Regexp
	// status is the label, the heading or the column that has one. It may be a finishedStatus, with a reservation.
	status, finishedStatus, reservation *regexp.Regexp
	// strayBox is a box anywhere in a text, and stage a name such as "Milestone 2" anywhere in a title.
	strayBox, stage *regexp.Regexp
	// boldBox is an item whose first line is a box and bold text, or starts as "[ ] **Step 1".
	boldBox *regexp.Regexp
	// counted is a heading such as "Gate 2: Sketches", whose word may be any.
	counted *regexp.Regexp

	// These tell a heading's subject. The first that matches counts.
	work, criteria, background, approach *regexp.Regexp
	// progress is the heading over an ExecPlan's boxes, and noWork one such as "No changes needed".
	progress, noWork *regexp.Regexp
	// result is the heading of a report on finished work.
	result *regexp.Regexp
	// placeholder is a box that only says that there is nothing to do.
	placeholder *regexp.Regexp
	// lastTask is a heading such as "Final task", and leadingID a line that starts as "T002 Dig".
	lastTask, leadingID *regexp.Regexp
	// requirement is an id such as FR-001.
	requirement *regexp.Regexp
	// doneWhen is a heading that is criteria even with a number.
	doneWhen *regexp.Regexp
	// checking is a heading that is criteria, unless it is the last of several lists of work.
	checking *regexp.Regexp
	// taskList is the label or the heading over a phase's tasks, and notTasks one over any other list.
	taskList, notTasks *regexp.Regexp
	// ordering is the heading of a section on the order of the work, and files that of a list of files.
	ordering, files *regexp.Regexp
	// testing is the title of a task on tests.
	testing *regexp.Regexp
	// notCheck is a heading or a label over boxes that do not show whether the work is done.
	notCheck *regexp.Regexp
	// generic is a title that fits any plan.
	generic *regexp.Regexp
	// These are the heads of a table's columns.
	titleColumn, idColumn *regexp.Regexp

	// needs is followed by what a task waits for, and so is declares, on a line of its own.
	needs, needsNumber, declares, none, remark *regexp.Regexp
	// together says that some work need not wait for other work, and inTurn that it must.
	together, inTurn *regexp.Regexp
	// someWork names tasks or phases without a number.
	someWork *regexp.Regexp
	// condition starts a clause that may not hold, as in "if run after Task 3".
	condition *regexp.Regexp
	// relation stands between two tasks in a sentence, and reference names one or a range.
	relation, reference *regexp.Regexp
	// wave is a line that lists tasks which start together. node and arrow are the parts of a graph.
	wave, node, arrow *regexp.Regexp
	// waveArray is the tasks of one wave in JSON.
	waveArray *regexp.Regexp
	// phaseReference names phases. In a sentence on a phase, subjectEnd ends its name, and at each turn the
	// sentence starts or stops naming what the phase waits for.
	phaseReference, subjectEnd, turn *regexp.Regexp
}

// These stand before an id, as in "Task 3".
const (
	taskWords       = `task|tarea|tarefa|tâche|aufgabe|задача|任务|タスク`
	stepWords       = `step|paso|passo|étape|schritt|шаг|步骤|步|ステップ`
	plainPhaseWords = `phase|fase|etapa|этап|阶段|階段|フェーズ|단계`
	phaseWords      = plainPhaseWords + `|milestone|stage|part|track|workstream|chunk|wave`
	timeWords       = `sprint|day|week`
	otherWords      = `story|change|fix|commit|slice|session|iteration|increment|unit|batch|pr|priority`
	allWords        = taskWords + "|" + stepWords + "|" + phaseWords + "|" + timeWords + "|" + otherWords
)

var patterns = sync.OnceValue(func() *vocabulary {
	const (
		number = `\d+(?:\.\d+)*[a-zA-Z]?`
		id     = `[A-Z]{0,5}-?` + number
		hanzi  = `[一二三四五六七八九十]+`
		list   = `(?:(?:tasks?|steps?|s|and|through|to)\b|[A-Z]{0,5}-?\d[\w.]*|[\s,&+#–\[-])*`
		end    = `(?:\s*[:：、)\]–—]|\.?\s+-\s|\.?\s|\.?$)\s*`
		closes = `(?:$| ?[&/:(–—-]| and )`
	)
	re := regexp.MustCompile
	return &vocabulary{
		box:   re(`^\[([ xX~/!?>-]|\p{So}\x{fe0f}?)?\](\\?\*)?(?:\s+|$)`),
		stamp: re(`^(?:\((?:\d{4}-\d\d-\d\d|YYYY-)[^)]*\)|\d{4}-\d\d-\d\d(?:[ T][\d:]+ ?(?:Z|[A-Z]{3})?)?)[\s:–—-]*`),
		tag:   re("^`?" + `\[([\pL\d][\pL\d ,/_+-]{0,23})\]` + "`?" + `(?::?\s+|$|(\[))|^\((P)\)\s+`),
		named: re(`^(?i:(?:major|deferred|optional|final|implementation) |sub-?)?((?i:` + allWords + `))` +
			`(?:[\s-]*#?((?:[A-Z]\.?)?` + number + `(?:[–-]` + number + `)?|` + hanzi + `)|\s+([A-Z]|[IVX]+))` + end),
		numberFirst: re(`^第? ?(\d+|` + hanzi + `) ?(阶段|階段|步|단계)` + end),
		idComment:   re(`^<!-- id: ([\w.-]+) -->`),
		bare: re(`^\[?(T-?` + number + `|(?:[A-Z]{1,5}-)?[A-Z]{1,5}-?\d\d+[a-z]?|[A-Z]\.?\d+(?:\.\d+)+|` +
			`\d+(?:\.[a-z])?(?:\.\d+)+[a-z]?|T\d+[-.]\w+)` + end +
			`|^(\d{1,3}[a-z]?|\d\d?[–-]\d\d?|[A-Z]{1,2}[.-]?\d+[a-z]?|[A-H])(?:[.:)]\s|[：、]|\s[–—-]\s)\s*`),
		finished: re(`✅|✔|✓|^~~.*~~$|\[[xX]\]|(?:^|(?:[(\[–—]| -) ?)(?i:done|completed?|implemented|shipped)(?:$|[)\].]|` +
			` ?\()|\b(?:DONE|COMPLETED?)(?:$| \()|已完成|^完了$`),
		struckOut: re(`^(?:[A-Z]+:? )?~~.*~~\.? *(?:$|[(（\[–—-]|[A-Z]{3}|\p{So})`),
		aboutTick: re(`(?i)\b(?:with|not|the|to|shows?|display|add) [✅✔✓]`),
		notBegun:  re(`(?i)^[^\pL]*(?:not (?:started|done)|pending|to-? ?do|planned|ready|approved|draft|open)\b`),
		otherState: re(`\b(?:SKIPPED|OBSOLETE|DEFERRED|CANCELL?ED|BLOCKED|IN PROGRESS|PARTIAL(?:LY)?|NOT DONE|` +
			`N/A)\b|^TODO:|\(TODO\)|(?i:(?:^|\(|[–—-] )(?:skipped|deferred|cancell?ed|in.progress|partially)\b)`),
		status: re(`(?i)^(?:(?:plan|current|overall) )?(?:status|state|done|estado|状态|狀態|状態|ステータス)$`),
		finishedStatus: re(`(?i)^[^\pL]*(?:archived[^\pL]+)?(?:(?:done|completed?|implemented|shipped|finished|merged|landed|executed|` +
			`delivered|satisfied|completad[oa]|concluíd[oa])(?:$|[^\pL ]| [^\pL]| (?:on|in|as|and|by|via)\b)|已完成|已实现|已实施|完了)`),
		reservation: re(`(?i)\b(?:except|but|partial|pending|remain|awaiting|outstanding|not|progress|phases? \d)|\|`),
		counted:     re(`^\pL+ \d+ ?[:.–—-]`),
		boldBox:     re(`^\[.\] \*\*(?:[^\n]*\*\* *(?:\n|$)|(?i:` + allWords + `) \d)`),
		strayBox:    re(`(?m)^[\s>]*(?:[-*+] )?` + "`?" + `\[[ xX]\]` + "`? "),
		stage:       re(`\b(?:(?i:(milestone|phase|step|stage|task)) ?|M)(` + number + `(?:[–-]\d+)?|\b[A-H])\b`),

		work: re(`(?i)^(?:(?:proposed|key|detailed|concrete|required|code|recommended|planned|remaining|` +
			`step-by-step) )?(?:implementation|execution|(?:(?:front|back)end |\w+-side |ui |api )?changes|steps|` +
			`tasks?|tareas|tarefas|to-?dos?|milestones|phases|plan|progress|work|edits|fix(?:es)?)\b(?: (?:plan|steps|tasks|changes|` +
			`phases|milestones|of work|required|needed|breakdown|list|items|checklist|tracker|tracking|board))?(?:$| ?[:(]| / )|` +
			`^remaining$|^commits(?:$| \()|^cambios\b|` +
			`实施(?:[^记]|$)|步骤|任务(?:清单|列表|分解|拆[分解])|计划动作|^(?:[进進][度捗]|マイルストーン|実装手順|実装ステップ|里程碑|구현 단계)`),
		// "Email verification" is a feature, so such a word counts only where it leads or has a usual word before it.
		criteria: re(`(?i)acceptance|crit[eéè]r|definition of done|(?:done|complete) when|check ?list|closeout|` +
			`self-review|prerequisite|precondition|test plan|manual test|quality gate|` +
			`constitution|out of scope|non-goals|^(?:(?:final|manual|automated|open|resolved|unresolved|overall|` +
			`(?:pre|post|cross)-\w+|end-to-end|test(?:ing|s) (?:and|&)|how to) )?(?:verif\w+|validation|questions|success|future)(?:$|` +
			` ?[&/:(]| (?:and|for|to|steps|plan|strategy|commands|metrics|work|ideas|enhancements|improvements|` +
			`considerations|protocol|log)\b)|验收|驗收|[标標][准準]$|^(?:验证|驗證|検証).{0,2}$|` +
			`完了条件|受け入れ`),
		background: re(`(?i)^(?:\w+ )?(?:context|overview|background|summary|goals?|objectives?|objetivos?|contexto|resumen|suposiciones|purpose|problems?|` +
			`motivation|` +
			`risks?|notes?|assumptions|decisions?|alternatives|findings|analysis|references|legend|rollback|` +
			`surprises|` +
			`outcomes|results?|root causes?|edge cases|considerations|constraints|requirements|principles|timeline|schedule|` +
			`estimates?|workflow|examples?|progress log)(?:` + closes + `| y | log| statement| plan| strategy|` +
			` assessment)|` +
			`^(?:current|existing|why|expected impact)\b|^(?:\w+ )?files(?:$| to | likely | changed| modified| touched)|^(?:testing|` +
			`tests)(?:$| strategy| plan)|` +
			`\b(?:example|guide)$|背景|概述|概要|目的|目标|目標|风险|リスク`),
		approach: re(`(?i)^(?:\w+ )?(?:approach|solution)\b|\b(?:changes|steps|phases|tasks|` +
			`implementation(?: order| sequence)?|execution order|roadmap)(?:$| ?[:(]| to | in )|` +
			`^implementation details$|^migration path$|^what to (?:implement|do|change|build|add)|方案|改动|変更内容`),
		placeholder: re(`^(?:None|N/A)(?:$|\.| [(–—-])`),
		lastTask:    re(`(?i)^(?:final|last|bonus|extra) (?:task|step)\b`),
		leadingID:   re(`^(?:\[.?\] ?)?(T\d+) \pL`),
		requirement: re(`^(?:N?FR|SC|AC|CHK|REQ)-?\d`),
		progress:    re(`(?i)^(?:(?:implementation )?progress|(?:task |progress )?track(?:er|ing))(?:$| / )|^[进進][度捗]`),
		result:      re(`(?i)^(?:(?:completion|implementation|final) (?:results?|outcome|record)|result|outcome)$`),
		noWork: re(`(?i)\bno (?:\w+ )?changes?\b|(?:[(:–—-] ?|\b(?:is|are|stays?|remains?) )unchanged\)?$|` +
			`[(（](?:future\)|.*(?:out of scope|範囲外|范围外))`),
		doneWhen: re(`(?i)^(?:definition of done|(?:acceptance|success) criteria)$`),
		checking: re(`(?i)^(?:testing (?:and|&) )?(?:validation|verification)$`),
		taskList: re(`(?i)^(?:\w+ )?(?:tasks|steps|work items|tareas|tarefas|任务|タスク)$`),
		notTasks: re(`(?i)\b(?:exit|results?|outputs?|expected|goals?|scope|rules|flow|features|options|benefits|` +
			`issues)\b`),
		ordering: re(`(?i)dependency (?:graph|order|chain)|(?:task|phase|story|stories) (?:dependencies|graph)|` +
			`^dependencies(?: &| and|$| graph| \()|critical path|(?:execution|implementation|build|completion|` +
			`suggested) order|order of (?:impl|exec|work)|parallel|\bwaves\b|^(?:порядок|orde[nm] de)|` +
			`依[赖賴存]关?[系係関關]|相依|[実執执]行[順顺]序`),
		files: re(`(?i)^(?:(?:new|modified|changed|target) )?files?(?:$| to (?:modify|change|edit|create|add|touch)| likely| changed|` +
			` modified)`),
		testing:  re(`(?i)\btest|测试|テスト`),
		notCheck: re(`(?i)^(?:manual|prerequisite|precondition|decision)`),
		generic:  re(`(?i)^(?:implementation )?(?:plan|tasks?|task list|todo)?$`),

		titleColumn: re(`(?i)^(?:task|task name|title|milestone|step|work|work item|action|description|任务|タスク)$`),
		idColumn:    re(`(?i)^(?:#|id|no\.?|task(?: id| #)?|step|phase|milestone|order)$`),

		// "After 3 tries" names no task, and "after T003" does.
		needs: re(`(?i)(?:^|[(\[;,.|–—-] ?|\s{2})[\s_]*(?:depends(?: on)?|dependenc(?:y|ies)|deps|blocked by|` +
			`prerequisites?)\b[:_\s]*(` + list + `)|\b(?:requires|after|depends on):? ((?:task|step|` +
			`T-?\d)` + list + `)`),
		needsNumber: re(`(?i)\bdepends on #?\d+\b`),
		declares:    re(`(?i)^_?(?:depends(?:[ _]on)?|dependenc(?:y|ies)|deps|blocked[ _]by)_?[:.]\s*((` + list + `).*)`),
		none:        re(`(?i)^(?:none|nothing|n/a|\[\]|[–—-]$)`),
		remark:      re(`(?i)\([^()]*\)|\b(?:parallel|independent|blocks)\b.*`),
		inTurn:      re(`(?i)sequential|seriali[sz]e|in sequence|one after`),
		someWork:    re(`\b(?:(?:Task|Phase|Step) [A-Z]|(?i:each (?:phase|step)|(?:phases|steps) are))\b`),
		together:    re(`(?i)parallel|no dependencies between|in (?:any|either) order|\b(?:is|are) independent\b|[並并]行`),
		condition:   re(`(?i)\b(?:if|unless|no longer)\b[^,;.]*`),
		relation:    re(`[\d)] (?:(depends? on|requires?)|blocks?|first, then|(?:must (?:be )?\w+ )?before) `),
		reference: re(`(?:\b((?i:` + allWords + `))s?[ #-]*|\b)(` + id + `)` +
			`(?: ?(?:-|–|through|to|\.\.) ?(` + id + `))?`),
		wave:      re(`(?i)^(?:\d+[.)] |(?:wave|batch) \d+[^:]*:)|"tasks" *: *\[`),
		waveArray: re(`"tasks" *: *\[[^\]]*`),
		node:      re(`([\w.]+) *[\[({]+"?([^\])}"]*)"?[\])}]+`),
		arrow:     re(`\s*(?:-+>|→|=+>)(?:\|[^|]*\|)?\s*`),

		phaseReference: re(`(?i)\b(?:(phases?)|user stor(?:y|ies)|stor(?:y|ies)|` +
			`US)[ -]?(\d+(?:\.\d+)?[a-z]?\b(?:(?:[-–+/]|, | [&+] | and |, and )(?:US)?\d+\b)*)|` +
			`\b(setup|foundation|polish)`),
		subjectEnd: re(`(?i)[:：]| (?:depends?|can start|requires?) `),
		turn: re(`(?i)(\bno (?:\w+ ){0,2}dependenc\w+(?: on)?|\bnot depend\w* on|\bindependent(?: of\b|$| -)|` +
			`[无無]\S{0,8}依[赖賴]|依存なし)|(\bdepend(?:s|ent)? on\b|\bafter\b|\brequires?\b|` +
			`依[赖賴存])( (?:the )?(?:completion of )?all\b)?|(\bparallel|\bindependently|\bnot\b|\bmay\b|` +
			`\bblock(?:s|ing)\b|\bbefore\b|\balongside|(?:[与與和][^;；。]{0,40})?[並并]行|阻塞)|` +
			` [–—-] |[;；。]|\. | but `),
	}
})
