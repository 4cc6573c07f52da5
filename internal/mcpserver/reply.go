package mcpserver

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/stint/stint/internal/command"
	"github.com/stint/stint/internal/lib/jsonx"
	"github.com/stint/stint/internal/lib/text"
	"github.com/stint/stint/workflow/record"
)

const (
	// maxReply bounds a reply, in characters. A whole brief fits, and no client cuts it further.
	maxReply = 20_000
	// pageSize leaves room for saying what was left out.
	pageSize = maxReply - 2_000
	// noticeRoom is the part of that room which the notices of a text may take.
	noticeRoom = 1_800
	// defaultLimit is the limit of a list whose caller gave none.
	defaultLimit = "50"
)

// A reply is a command's envelope on its way to the client.
type reply struct {
	command.Envelope
	next       *nextCall // the remedy of a failure, or nil
	page       int       // the part that the caller wants of the uncut reply, or zero
	repeatable bool      // the caller may ask again for a page
}

func success(data any) reply  { return reply{Envelope: command.Envelope{OK: true, Data: data}} }
func failure(err error) reply { return reply{Envelope: command.Failure(err, nil)} }

// result has text only. Structured content would put the same data in the model's context twice.
func (r reply) result() *mcp.CallToolResult {
	rendered, err := r.render()
	if err != nil {
		return failure(err).result()
	}
	content := []mcp.Content{&mcp.TextContent{Text: rendered}}
	if _, isText := r.Data.(command.Text); isText && r.OK && len(r.Meta.Notices) > 0 {
		// The notices are content of their own, so that the text stays exact.
		notices := "notice: " + strings.Join(r.Meta.Notices, "\nnotice: ")
		content = append(content, &mcp.TextContent{Text: text.Cut(notices, noticeRoom)})
	}
	return &mcp.CallToolResult{IsError: !r.OK, Content: content}
}

func (r reply) render() (string, error) {
	if plain, isText := r.Data.(command.Text); isText && r.OK {
		return page(string(plain), max(r.page, 1))
	}
	whole, err := jsonx.Marshal(struct {
		command.Envelope
		NextCall *nextCall `json:"next_call,omitempty"`
	}{r.Envelope, r.next})
	switch {
	case err != nil:
		return "", err
	case r.page > 0 && r.OK:
		return page(string(whole), r.page)
	case utf8.RuneCount(whole) <= maxReply:
		return string(whole), nil
	case r.repeatable:
		return shrink(whole, "narrow it with fields, limit or a filter, or read all of it with page 1, 2, …")
	}
	return shrink(whole, "only this reply was cut; read the records for the rest")
}

// page returns one part of a text, and says so if there are others.
func page(text string, number int) (string, error) {
	runes := []rune(text)
	pages := max(1, (len(runes)+pageSize-1)/pageSize)
	if number > pages {
		return "", record.Invalid.Errorf("there is no page %d; the last is %d", number, pages).WithHint("drop page")
	}
	part := string(runes[(number-1)*pageSize : min(number*pageSize, len(runes))])
	if number < pages {
		part += fmt.Sprintf("\n[cut: this is page %d of %d; call again with page %d for more]", number, pages, number+1)
	}
	return part, nil
}
