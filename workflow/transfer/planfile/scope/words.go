package scope

import (
	"regexp"
	"strings"
	"sync"
)

// A vocabulary holds the patterns of paths, and the words that tell what is done to one.
type vocabulary struct {
	// These are files. otherFile has an extension that is not known, and usualFile a name that many projects have.
	file, bareFile, otherFile, usualFile, testFile *regexp.Regexp
	// These are other paths. Only a code span is taken for anyPath, or for a spacedPath.
	folder, deepPath, sourcePath, anyPath, spacedPath *regexp.Regexp
	// A path often starts with a knownFolder. Some of those hold packages or sources, and some are only in a root.
	knownFolder, packages, sources, rootFolder *regexp.Regexp
	// These look like files, and are not or not always the project's.
	library, product, paper, dataFile, served, output, system *regexp.Regexp
	unknownStart, usualEnd, placeholder                       *regexp.Regexp
	// calledFolder is a name that only the next word shows to be a folder.
	calledFolder *regexp.Regexp
	// Docs and settings change along with code, unless a title shows that they are the work itself.
	docFile, docWork, settingsFile, settingsWork *regexp.Regexp
	// symbol is a name such as BedPanel or `bed_panel`, where something is put in it or done to it.
	symbol *regexp.Regexp
	// ignored is what a file such as .gitignore may list.
	ignored *regexp.Regexp

	// token is a code span, a quotation, a link, a run of a script that has no spaces, a word, or a mark.
	token *regexp.Regexp
	// A title may be on tests, or start with a verb that only checks.
	testWord, check *regexp.Regexp
	// marker starts an item or a heading. In code, fileComment, leaf and fileCommand name files.
	marker, fileComment, leaf, fileCommand *regexp.Regexp
	// The labels and headings over what a task changes, and over what it does not.
	changedLabel, citedLabel *regexp.Regexp
	// Chinese and Japanese have no spaces, so their words are looked for inside a run.
	unspacedChange, unspacedTake, unspacedCite, unspacedCiteAfter *regexp.Regexp

	// Of the verbs that change something, those that take also change the place that they take from.
	// Those that store mostly tell what the program does as it runs.
	changes, takes, stores, makes wordSet
	// A word of borrowing and "from" cite a file, as in "adapted from Farm's a.go".
	borrowing wordSet
	// A path is only cited after a word of citing, or after one of pointing and one of place: "as described in", or one towards
	// it and "to": "similar to".
	// So it is after one of citing, a model and one of place: "like the one in".
	citing, place, pointing, towards, models wordSet
	// A verb may follow a joint, a word of listing stands between two paths of a list, and a filler is passed over.
	joints, listing, fillers, negations, prepositions wordSet
}

type wordSet map[string]bool

func setOf(words string) wordSet {
	set := wordSet{}
	for word := range strings.FieldsSeq(words) {
		set[word] = true
	}
	return set
}

// verbsOf returns some verbs, also as they are in the past.
func verbsOf(words string) wordSet {
	set := wordSet{}
	for word := range strings.FieldsSeq(words) {
		set[word] = true
		set[strings.TrimSuffix(word, "e")+"ed"] = true
		set[strings.TrimSuffix(word, "y")+"ied"] = true
		set[word+word[len(word)-1:]+"ed"] = true
	}
	return set
}

var patterns = sync.OnceValue(func() *vocabulary {
	const unspaced = `\p{Han}\p{Hiragana}\p{Katakana}\p{Hangul}ー・`
	const taking = `remove delete drop move mv rename extract split strip export re-export relocate consolidate
		merge migrate refactor clean eliminate `
	const packages, sources = `packages|apps|crates|backend|frontend`, `src|lib|app|internal|pkg`
	const rootFolders = `docs|specs|openspec|\.[a-z]+`
	re := regexp.MustCompile
	return &vocabulary{
		file: re(`[\pL\d_\]*}]\.(?:go|mod|rs|py|rb|php|java|kts?|swift|cs|csproj|c|h|cc|cpp|hpp|[cm]?[jt]sx?|vue|` +
			`svelte|astro|dart|exs?|lua|scala|zig|sh|ps1|bat|sql|prisma|proto|graphql|html|s?css|md[xc]?|rst|txt|` +
			`jsonc?|ya?ml|toml|xml|ini|tf|gradle|a?xaml|razor|cshtml|slnx?|plist|erb|hs|ml|nix|gd|godot|tscn|tres|gdshader|sol|cmake|` +
			`cfg|conf|properties|ipynb|svg|bats|feature|wgsl|glsl|http|props|lock|heex|clj|R|pbxproj|xcstrings|` +
			`xctestplan|arb|tmpl|j2|targets|lisp|fs|gemspec|rake|hbs|ejs|njk|liquid|twig|less|tex|tfvars|hcl|` +
			`png|jpe?g|webp|ico|entitlements|storyboard|psm1|zsh|bicep|tftpl|xcodeproj)(?:\.(?:example|sample|template|dist))?$`),
		bareFile: re(`^(?:README|CHANGELOG|LICENSE|VERSION|CODEOWNERS|(?:Make|Docker|Gem|Rake|Proc|Caddy|Pod|Jenkins|` +
			`[Jj]ust)file(?:\.\w+)?|\.[a-z]+(?:ignore|rc|config|attributes|keep)|\.(?:env|dev\.vars)(?:\.\w+)*)$`),
		otherFile: re(`^\.?[\w -]+/.*[\w*]\.[a-z][a-z\d]{1,9}$`),
		usualFile: re(`^(?:package(?:-lock)?\.json|[jt]sconfig[\w.]*\.json|(?:pyproject|Cargo)\.toml|pom\.xml|` +
			`(?:docker-)?compose[\w.]*\.ya?ml|requirements[\w-]*\.txt|pubspec\.yaml|CMakeLists\.txt|index\.html|` +
			`(?:firestore|storage)\.rules|go\.(?:mod|sum)|(?:README|CHANGELOG|AGENTS|CLAUDE)\.md)$`),
		testFile:    re(`(?:^|[/._-])(?:tests?|spec)[._][^/]*$|Tests?\.\w+$`),
		folder:      re(`^\.?[\w(].*[\w)\]*}]/(?:\*\*?)?$`),
		deepPath:    re(`^(?:src|scripts|cmd|pkg|crates|packages|apps)/|^tests?/(?:unit|integration|e2e)$|^\.|/.*[/_.-]`),
		sourcePath:  re(`^(?:[\w.-]+/)*src/[\w/-]*$`),
		anyPath:     re(`^\.[a-z][a-z.-]+$|^\.?[\w-]+(?:/\.?[\w*{},()\[\]-]+)+$`),
		spacedPath:  re(`^(?:[A-Z][\w &,]*\w|[\w.-]+)(?:/[\w-]+(?:,? [\w&][\w-]*)*)*(?:/|\.\w+)$`),
		knownFolder: re(`^(?:` + packages + `|` + sources + `|` + rootFolders + `|cmd|tests?|testdata|scripts|public)/`),
		packages:    re(`^(?:` + packages + `)/`),
		sources:     re(`^(?:` + sources + `)/`),
		rootFolder:  re(`^(?:` + rootFolders + `)/`),
		library: re(`(?:^|/)(?:Node|Next|Nuxt|Vue|React|Chart|Three|D3|Express|Nest|NextAuth|Auth|Day|Moment|Alpine|` +
			`Commander|Passport|Video|PDF|Fuse|Babylon|Pixi|Ember|Solid)\.js(?:$|/)|^(?:node|next|vue|chart|three|d3|sql|zone|p5|hls|pdf|fuse|highlight|` +
			`bn|big|decimal|discord|ethers|web3|tesseract|xterm|vis)\.js$|^\w+\.(?:com|org|io|dev|net)/|` +
			`^[_.](?:test|spec|d)\.\w+$|^(?:node_modules|dist|\.next|\.git)/`),
		product: re(`^[A-Z][A-Za-z\d]*\.js$`),
		dataFile: re(`^[^/.][^/]*\.(?:jsonc?|ya?ml|toml|xml|ini|cfg|conf|properties|txt|html|svg|png|jpe?g|webp|ico|lock|http|props|mod)$|` +
			`^[\w.*-]+\.md$|(?:^|/)VERSION$|^\.env$|^(?:data|reports?|artifacts|state|cache|out|build)/.*\.(?:json|txt|html|md|xml|png)$`),
		served: re(`\.(?:json|xml|txt|html|svg|png|jpe?g|webp|ico)$`),
		output: re(`^(?:logs?|output|tmp|temp|coverage)/`),
		paper: re(`(?i)^(?:specs/\d[^/]*/)?(?:plans?|spec|research|design|requirements|quickstart|data-model|tasks|proposal|` +
			`constitution)\.md$|exec-?plan\.md$|^contracts/.*\.(?:md|ya?ml|json|ts|go)$`),
		system:       re(`^(?:~/\.|\$HOME/\.|/(?:etc|tmp|var|usr|opt|dev|proc)/)`),
		unknownStart: re(`^(?:~|\$|/(?:home|Users|mnt|root|Volumes|workspaces?)/)|(?:^|/)(?:\.\.+|…)/`),
		usualEnd:     re(`^.*/((?:src|docs|tests?)/.*\.\w+)$`),
		calledFolder: re("(?:`/?([\\w.][\\w./-]*\\w)/?`|\\B/(\\w[\\w/-]*\\w)/?|(\\.?\\w[\\w./-]*)/)" +
			`(?: directory\b| folder\b| ?目[录錄]| ?ディレクトリ)`),
		docFile:      re(`\.md$|^docs/|^(?:README|CHANGELOG)\*$`),
		docWork:      re(`(?i)\bdoc|readme|guide|changelog|skill|contract|\b(?:note|record|report)s?\b|release|文[档檔]|ドキュメント`),
		settingsFile: re(`^[^/]*\.(?:json|toml|txt|lock|env[.\w]*|gitignore)$`),
		settingsWork: re(`(?i)config|depend|set ?up|init|version|release|fixture|script|environment|install|配置`),
		symbol: re(`\b(?i:in|into|to|update|modify|extend|edit) (?:the )?(?:` + "`?" + `([A-Z][a-z\d]+(?:[A-Z][a-z\d]*)+)\b|` +
			"`" + `([a-z\d]+(?:[_-][a-z\d]+)+)` + "`)"),
		ignored:     re(`/$|\*|(?:^|/)\.env(?:\.local)?$|\.lock$`),
		placeholder: re(`<[\w -]+>|\{[\w.-]+\}|\[timestamp\]|TIMESTAMP|YYYY[-MDHS_]*[MDS]|X{3,}|^(?:\.\.\.|…)\b`),

		token: re("``[^`]+``|`[^`]*`|" + `"[^"]* [^"]*"|\[[^\[\]]*\]\([^()\s]*\)|[` + unspaced + `]+|->|` +
			`(?:\{[^{}\s]*\}|[^\s` + unspaced + "`" + `,;|"“”()（）、，。：；—→]|\([\w.-]+\)/)+|[,;|()（）、，。：；—→]`),
		testWord:    re(`(?i)\btest(?:s|ing)?\b|checkpoint|测试|テスト`),
		check:       re(`(?i)^(?:run|verify|validate|check|confirm|review|read|inspect|audit|commit)\b`),
		marker:      re(`^(?:>\s*)*(?:(#+)\s+|((?:[-*+]|\d+[.)])\s+(\[.?\]\*?\s+)?))?`),
		fileComment: re(`^\s*(?://|#|--|/\*|<!--)\s*(?i:(?:new )?file: *)?(\S+)(?:\s*\(.*\)|\s+[-–—*].*)?\s*$`),
		leaf:        re(`^([│ ]*[├└]─+ ?)?([\w./()\[\]-]*[\w\]]\.\w+)(?:$|\s+[#(←—–-]|\s\s)`),
		fileCommand: re(`^(?:\$ )?(?:git (?:add|rm|mv)|touch|mkdir(?: -p)?) ([^&;#]*)`),
		changedLabel: re(`(?i)^(?:(?:new|modified|changed|affected|target|test|source|primary|expected|` +
			`owned|touched) )?(?:files?|file\(s\)|paths?|location|deliverables?|artifacts?|touch(?:es)?|writes|creates|` +
			`scope|where|archivos?|arquivos?)(?:[ _](?:to|changed?|created|modified|touched|affected|edited|likely|` +
			`expected)\b.*| ?\(.*)?$|^(?:\S{0,3}文件|\S{0,3}ファイル|파일)$`),
		citedLabel: re(`(?i)^(?:\w+ )?(?:ref(?:erence)?s?|see|follow|patterns?|mirror|reuse[sd]?|leverage|imports?|` +
			`consumes|inputs?|depends|dependencies|blocked|prerequisites?|verif\w+|validat(?:e|es|ion)|` +
			`expected|evidence|run|commands?|reads?|spec|out of scope|non-goals)\b[\w ]{0,16}$|` +
			`参考|参照|验证|验收|検証`),
		unspacedChange: re(`创建|創建|建立|新建|新增|添加|增加|修改|更新|实现|實作|删除|` +
			`刪除|移除|重构|重構|编写|定义|配置|迁移|移植|记录|記錄|补充|写入|调整|扩展|` +
			`作成|追加|実装|修正|変更|削除|記録|생성|추가|수정|구현|작성|기록`),
		unspacedTake:      re(`删除|刪除|移除|迁移|提取|削除`),
		unspacedCite:      re(`(?:参考|參考|参照|根据|根據|按照?|基于|使用|通过|透過|运行|執行|执行|[见見]|调用|导入|读取|加载|复用|沿用)$`),
		unspacedCiteAfter: re(`^(?:を(?:参照|参考|実行|確認|使|読)|に(?:従|基づ|記載|沿)|の手順|참고|참조)`),

		changes: verbsOf(taking + `create update modify edit change implement write wrote rewrite rewrote fix extend
			define configure replace introduce wire annotate register expose build built make generate regenerate
			scaffold initialize initialise init set setup adjust adapt convert integrate enhance improve simplify
			document revise bump patch amend expand finalize apply enable disable wrap swap switch put place
			ensure declare rework restructure optimize harden teach thread author draft populate record new touch
			overwrite tighten develop establish add append insert copy seed crear criar`),
		makes:     verbsOf(`create write add implement build make generate new`),
		borrowing: setOf(`adapted copied ported borrowed taken`),
		takes:     verbsOf(taking),
		stores:    setOf(`save saves store stores persist persists emit emits output outputs log logs cache route writes`),
		citing: setOf(`per see like using use uses against following follow follows matching match matches mirror
			mirrors mirroring import imports importing read reads reading load loads loading run runs running ran rerun
			call calls calling invoke reuse reuses reusing reference references referencing than get post parse parses
			require requires extends covering serve serves execute mention exclude excluding touching mock vs unlike
			alongside beside outside except without neither nor not no keep leave preserve consult study copy same source`),
		place:    setOf(`in into to at under inside within across`),
		pointing: setOf(`defined described specified outlined listed as like based instead`),
		towards:  setOf(`similar according links refer points pointing relative compared next`),
		models:   setOf(`pattern patterns one ones approach style convention conventions example examples`),
		joints: setOf(`and or and/or plus then also etc git first second third fourth fifth finally next now
			will should must to , ; : — → | ( + &`),
		listing:      setOf(", and or and/or + & → ` 和 与 及 と y e"),
		fillers:      setOf(`the a an both its our existing root main file files folder directory module`),
		prepositions: setOf(`for with of that when if from by so on as via after before which ( ,`),
		negations:    setOf(`don't don’t never no not avoid`),
	}
})
