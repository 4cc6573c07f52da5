package scope

import (
	"regexp"
	"strings"
	"sync"
)

// A vocabulary holds the patterns of paths, and the words that tell what is done to one.
type vocabulary struct {
	// These are paths. otherFile has an extension that is not known, and knownFolder is one that a root often has.
	file, bareFile, otherFile, testFile, folder, knownFolder, deepPath, sourcePath *regexp.Regexp
	// These look like files, and are not or seldom the project's.
	library, product, paper, system *regexp.Regexp
	unknownStart, placeholder       *regexp.Regexp

	// token is a code span, a quotation, a link, a run of a script that has no spaces, a word, or a mark.
	token    *regexp.Regexp
	testWord *regexp.Regexp
	// marker starts an item or a heading, and fileComment names the file that a block of code is for.
	marker, fileComment *regexp.Regexp
	// The labels and headings over what a task changes, and over what it does not.
	changedLabel, citedLabel *regexp.Regexp
	// Chinese and Japanese have no spaces, so their words are looked for inside a run.
	unspacedChange, unspacedCheck, unspacedCite, unspacedCiteAfter *regexp.Regexp

	verbs map[string]verb
	// A path after a word of citing is only cited. One after a word of place is where the work is done, unless
	// a word of citing or pointing stands before that: "as described in".
	citing, place, pointing wordSet
	// An aside is about something else than the work, and a word of listing stands between two paths of a list.
	asides, listing wordSet
	// parts are those of a file, as in "the top of a.go". afterObject shows that a name is what is added.
	parts, afterObject wordSet
	// A verb may follow a joint. A filler is passed over, and a subject starts a sentence that only tells.
	joints, fillers, subjects, negations wordSet
}

type wordSet map[string]bool

func setOf(words string) wordSet {
	set := wordSet{}
	for word := range strings.FieldsSeq(words) {
		set[word] = true
	}
	return set
}

// A verb is what the verb of a clause does to the paths in it.
type verb int

const (
	// noVerb is that of a title or an item that starts with none that is known. It is about the work all the same.
	noVerb verb = iota
	changes
	// adds may have a path as what is added to another, and takes also changes the place that it takes from.
	adds
	takes
	// lists is that of a label such as "Files".
	lists
	// tests changes only files of tests, and checks changes nothing.
	tests
	checks
	// tells is that of a sentence that asks for nothing, and forbids that of one that says what not to do.
	tells
	forbids
)

func (v verb) isChange() bool { return v == changes || v == adds || v == takes }

func verbTable() map[string]verb {
	table := map[string]verb{}
	for v, words := range map[verb]string{
		changes: `create update modify edit change implement write rewrite refactor fix extend define configure
			replace introduce wire annotate register expose build make generate regenerate scaffold initialize
			initialise init set setup adjust adapt convert migrate integrate enhance improve simplify clean document
			revise bump patch amend expand finalize complete apply enable disable wrap swap switch put place store
			save declare rework restructure optimize harden teach thread author draft populate record new touch
			overwrite tighten`,
		adds:  `add append insert copy`,
		takes: `remove delete drop move mv rename extract split strip export re-export relocate consolidate merge`,
		tests: `test`,
		checks: `run rerun re-run execute verify validate check confirm review read re-read inspect audit see study
			examine analyze analyse compare consult refer look search scan grep identify investigate explore
			understand note launch start serve visit deploy lint measure expect commit`,
		forbids: `keep leave preserve`,
	} {
		for word := range setOf(words) {
			table[word] = v
			for _, past := range []string{
				strings.TrimSuffix(word, "e") + "ed",
				strings.TrimSuffix(word, "y") + "ied",
				word + word[len(word)-1:] + "ed",
			} {
				table[past] = v
			}
		}
	}
	for word := range setOf(`wrote rewrote built seed`) { // the last is no past of "see"
		table[word] = changes
	}
	table["ran"] = checks
	return table
}

var patterns = sync.OnceValue(func() *vocabulary {
	const unspaced = `\p{Han}\p{Hiragana}\p{Katakana}\p{Hangul}ー`
	re := regexp.MustCompile
	return &vocabulary{
		file: re(`[\pL\d_\]*}]\.(?:go|mod|rs|py|rb|php|java|kts?|swift|cs|csproj|c|h|cc|cpp|hpp|[cm]?[jt]sx?|vue|` +
			`svelte|astro|dart|exs?|lua|scala|zig|sh|ps1|bat|sql|prisma|proto|graphql|html|s?css|md[xc]?|rst|txt|` +
			`jsonc?|ya?ml|toml|xml|ini|tf|gradle|a?xaml|razor|cshtml|slnx?|plist|erb|hs|ml|nix|gd|tscn|sol|cmake|` +
			`cfg|conf|properties|ipynb|svg|bats|feature|wgsl|glsl|http|props|lock|heex|clj|R|pbxproj|xcstrings|` +
			`xctestplan|arb|tmpl|j2)(?:\.(?:example|sample|template|dist))?$`),
		bareFile: re(`^(?:README|CHANGELOG|LICENSE|CODEOWNERS|(?:Make|Docker|Gem|Rake|Proc|Caddy|Pod|Jenkins|` +
			`[Jj]ust)file(?:\.\w+)?|\.[a-z]+(?:ignore|rc|config|attributes|keep)|\.env(?:\.\w+)*)$`),
		otherFile: re(`^[\w.-]+/.*\w\.[a-z]\w{1,9}$`),
		testFile:  re(`(?i)(?:^|[/_.-])(?:tests?|spec|e2e)[/_.-]|Tests?\.\w+$`),
		folder:    re(`^\.?[\w(][^ ]*[\w)\]*}]/(?:\*\*?)?$`),
		knownFolder: re(`^(?:src|lib|apps?|internal|cmd|pkg|tests?|docs|packages|crates|backend|frontend|scripts|` +
			`specs|openspec|\.github)/`),
		deepPath:   re(`/$|/.*[/_.-]`),
		sourcePath: re(`^[\w.-]+/(?:[\w.-]+/)*src/[\w./-]*$`),
		library: re(`^(?:Node|Next|Nuxt|Vue|React|Chart|Three|D3|Express|Nest|NextAuth|Auth|Day|Moment|Alpine|` +
			`Video|PDF|Fuse)\.js(?:$|/)|^(?:node|next|vue|chart|three|d3|sql|zone|p5|hls|pdf|fuse|highlight|` +
			`decimal|discord|ethers|web3|tesseract|xterm)\.js$|^\w+\.(?:com|org|io|dev|net)/|` +
			`^(?:node_modules|dist|\.next)/`),
		product: re(`^[A-Z][A-Za-z\d]*\.js$`),
		paper: re(`(?i)^(?:plans?|spec|research|design|requirements|quickstart|data-model|tasks|proposal|` +
			`constitution)\.md$`),
		system:       re(`^(?:~/\.|\$HOME/\.|/(?:etc|tmp|var|usr|opt|dev|proc)/)`),
		unknownStart: re(`^(?:~|\$|/(?:home|Users|mnt|root|Volumes|workspaces?)/)|(?:^|/)(?:\.\.+|…)/`),
		placeholder:  re(`<[\w -]+>|\{\w+\}|\[timestamp\]|YYYY[-MDHS_]*[DS]|X{3,}|^(?:\.\.\.|…)\b`),

		token: re("``[^`]+``|`[^`]*`|" + `"[^"]* [^"]*"|\[[^\[\]]*\]\([^()\s]*\)|[` + unspaced + `]+|->|` +
			`(?:\{[^{}\s]*\}|[^\s` + unspaced + "`" + `,;|"“”()（）、，。：；—→]|\([\w.-]+\)/)+|[,;|()（）、，。：；—→]`),
		testWord:    re(`(?i)\btest(?:s|ing)?\b|checkpoint|测试|テスト`),
		marker:      re(`^(?:>\s*)*(?:(#+)\s+|((?:[-*+]|\d+[.)])\s+(?:\[.?\]\*?\s+)?))?`),
		fileComment: re(`^\s*(?://|#|--|/\*|<!--)\s*(?i:(?:new )?file: *)?(\S+)(?:\s*\(.*\)|\s+[-–—*].*)?\s*$`),
		changedLabel: re(`(?i)^(?:(?:new|modified|changed|affected|target|test|source|primary|expected|` +
			`owned) )?(?:files?|file\(s\)|paths?|location|deliverables?|artifacts?|touch(?:es)?|writes|creates|` +
			`scope|where|archivos?|arquivos?)(?:[ _](?:to|changed?|created|modified|touched|affected|edited|likely|` +
			`expected)\b.*| ?\(.*)?$|^(?:\S{0,3}文件|\S{0,3}ファイル|파일)$`),
		citedLabel: re(`(?i)^(?:\w+ )?(?:ref(?:erence)?s?|see|patterns?|mirror|reuse[sd]?|leverage|imports?|` +
			`consumes|inputs?|context|background|why|rationale|reason|problem|current(?:ly)?|existing|before|` +
			`depend\w+|blocked|prerequisites?|requirements?|acceptance|criteria|verif\w+|validat(?:e|es|ion)|` +
			`expected|evidence|run|commands?|checkpoint|risks?|gotchas?|read(?: first)?|sources?|spec|done when|` +
			`out of scope|non-goals)\b[\w ]{0,16}$|参考|参照|验证|验收|検証`),
		unspacedChange: re(`创建|創建|建立|新建|新增|添加|增加|修改|更新|实现|實作|删除|` +
			`刪除|移除|重构|重構|编写|定义|配置|作成|追加|実装|修正|変更|削除|생성|추가|` +
			`수정|구현|작성`),
		unspacedCheck:     re(`^(?:运行|執行|执行|验证|驗證|确认|確認|检查|檢查|审查|審查|阅读|查看)`),
		unspacedCite:      re(`(?:参考|參考|参照|根据|根據|按照?|基于|使用|通过|透過|运行|執行|执行|[从從见見]|调用|导入|读取|加载|复用)$`),
		unspacedCiteAfter: re(`^(?:を(?:参照|参考|実行|確認|使|読)|に(?:従|基づ|記載|沿)|の手順|から|참고|참조)`),

		verbs: verbTable(),
		citing: setOf(`from per see like using use uses used by against with without following follow follows
			matching match matches mirror mirrors mirroring import imports importing read reads reading load loads
			loading run runs running call calls calling invoke reuse reuses reusing reference references referencing
			e.g than as about source get post parse parses include includes require requires extends install
			covering testing serve serves execute link mention ignore exclude ignoring excluding touching mock vs
			unlike alongside beside outside except after before`),
		place: setOf(`in into to at under inside within across`),
		pointing: setOf(`defined described documented specified shown found listed outlined as like used similar
			according links refer points pointing relative compared next`),
		joints: setOf(`and or and/or plus then also etc git first second third fourth fifth finally next now
			will should must , ; : — → | ( + &`),
		asides: setOf(`that which if when where whether because so using via matching following mirroring like
			per by`),
		listing: setOf(", and or and/or + & → ` 和 与 及 と y e"),
		parts:   setOf(`contents content top end bottom section rest start`),
		afterObject: setOf(`. ) with for as containing that covering defining exporting implementing
			script component page`),
		fillers: setOf(`the a an both its our new existing root main file files folder directory module`),
		subjects: setOf(`the this that these those it they there we each every currently today because since if
			when all`),
		negations: setOf(`do don't don’t never no not nothing avoid`),
	}
})
