package table

import (
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/rivo/uniseg"

	"github.com/stint/stint/workflow/insight"
	"github.com/stint/stint/workflow/record"
)

func crowdedBoard() insight.Board {
	b := insight.Board{Project: "プロジェクト \x1b[2J", OpenIssues: 3, Plans: make([]insight.PlanSummary, 6)}
	for _, lane := range []insight.Lane{"ready", "in_progress", "review", "waiting", "blocked", "done"} {
		column := insight.BoardColumn{Name: lane, Total: 1000}
		for _, title := range []string{
			"日本語のタイトルはとても長いですから切られます", "👩‍👩‍👧‍👦🇩🇪 e\u0301 " + strings.Repeat("x", 200), "a\tb\nc\x1b]0;x\a", "مرحبا \u202e",
		} {
			card := insight.Card{TaskLine: record.TaskLine{ID: 1234, Title: title, ClaimedBy: title, Priority: 1}}
			column.Tasks = append(column.Tasks, card, insight.Card{
				TaskLine:    card.TaskLine,
				HeartbeatAt: new(time.Now()),
				Stale:       true,
			})
		}
		b.Columns = append(b.Columns, column)
	}
	return b
}

func TestBoardFitsAnyTerminal(t *testing.T) {
	board := crowdedBoard()
	colour := regexp.MustCompile("\x1b\\[[0-9]+m")
	for _, width := range []int{1, 7, 24, 49, 50, 80, 133, 154, 300} {
		for _, height := range []int{1, 3, 8, 23, 60} {
			plain := Printer{Width: width}.Board(board, height)
			painted := (Printer{Width: width, Color: true}).Board(board, height)
			uncoloured := strings.Join(strings.Fields(colour.ReplaceAllString(painted, "")), " ")
			if uncoloured != strings.Join(strings.Fields(plain), " ") {
				t.Errorf("%dx%d: colour changes the text", width, height)
			}
			if strings.Count(plain, "\n") > height || strings.ContainsAny(plain, "\x1b\a\t\u202e") {
				t.Errorf("%dx%d: too tall, or not only text:\n%q", width, height, plain)
			}
			if width >= 24 && height >= 8 && !strings.Contains(plain, "DONE 1000") {
				t.Errorf("%dx%d: the last lane is missing:\n%s", width, height, plain)
			}
			for line := range strings.Lines(plain) {
				if uniseg.StringWidth(line) > width {
					t.Errorf("%dx%d: too wide: %q", width, height, line)
				}
			}
		}
	}
}
