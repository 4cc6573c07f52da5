package importer

import (
	"testing"
	"time"

	"github.com/stint/stint/workflow/transfer"
)

func TestDatesAsSheetsWriteThem(t *testing.T) {
	dates := newDateReader("")
	for want, values := range map[string][]string{
		"2026-03-25T00:00:00Z": {
			"2026-03-25", "2026/3/25", "20260325", "25/Mar/26 12:00 AM", "25-Mar-2026", "25.03.26", "3/25/2026",
			"Wednesday, March 25th, 2026", "25 March 2026",
		},
		"2026-03-25T16:05:00Z": {
			"25/Mar/26 4:05 PM", "25/mar/2026 16:05", "2026-03-25 16:05:00.0", "2026-03-25T18:05:00+02:00",
			"Wed Mar 25 2026 08:05:00 GMT-0800 (Pacific Standard Time)", "Wed, 25 Mar 2026 16:05:00 +0000",
			"3/25/26, 4:05\u202fPM", "Mar 25, 2026 at 4:05pm",
		},
	} {
		for _, value := range values {
			if got, _ := dates.read(value); got.UTC().Format(time.RFC3339) != want {
				t.Errorf("%q gives %s, and should give %s", value, got, want)
			}
		}
	}
	for _, value := range []string{"", "soon", "46000", "31/31/2026", "25/Mar", "2026-03-25 25:00"} {
		if got, ok := dates.read(value); ok {
			t.Errorf("%q gives %s, and is no date", value, got)
		}
	}
}

func FuzzCSV(f *testing.F) {
	read := func(data []byte) (*transfer.Backlog, error) { return CSV(data, "") }
	fuzzReader(f, read, "", "Title\n\"a", "sep=;\rTask;Due;Estimate\r'=a;25/04/30 1:00 pm;1,5 h\r;;\rb;03/04/30",
		"Summary,Issue key,Issue id,Labels,Labels,Parent,Comment,Status Category,Original estimate,Attachment\n"+
			"A,K-1,1,x,y,2,01/Jan/26 9:00 AM;ann;hi,Done,60,a;b;c;https://example.com\nSummary,Issue key\nB,K-2\n",
		"ID,Title,Priority,Cycle Number,Blocked by,Canceled\nL-1,A,4,7,\"L-1, L-2\",2026-01-01T00:00:00.000Z\n",
		"id,plan_id,title,priority,role,depends_on\n1,1,A,-1,developer,\"1, 2\"\n")
}
