package web

import (
	"bytes"

	"github.com/yuin/goldmark/v2/ast"
	strikeast "github.com/yuin/goldmark/v2/extension/ast"
	"github.com/yuin/goldmark/v2/parser"
	"github.com/yuin/goldmark/v2/text"
)

// strikes reads ~~struck~~ text. Goldmark's own parser also takes one tilde, which
// would strike the middle of "from HEAD~2 to HEAD~1".
type strikes struct{}

func (strikes) Trigger() []byte { return []byte{'~'} }

func (s strikes) Parse(_ ast.Node, block text.Reader, pc parser.Context) ast.Node {
	line, _ := block.PeekLine()
	if block.PrecedingCharacter() == '~' || bytes.HasPrefix(line, []byte("~~~")) || !bytes.HasPrefix(line, []byte("~~")) {
		return nil
	}
	return parser.ParseDelimiter(block, 2, s, pc)
}

func (strikes) IsDelimiter(b byte) bool { return b == '~' }

func (strikes) CanOpenCloser(opener, closer *parser.Delimiter) bool {
	return opener.Char == closer.Char
}

func (strikes) OnMatch(int) ast.Node { return strikeast.NewStrikethrough() }
