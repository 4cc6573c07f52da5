package table

import (
	"fmt"
	"strings"

	"github.com/stint/stint/internal/doctor"
	"github.com/stint/stint/internal/lib/text"
)

// checkup shows each finding whole, and under it the next step or what the repair did.
func (p *page) checkup(report doctor.Report) {
	var passed int
	var skipped []string
	for _, outcome := range report.Checks {
		switch outcome.Status {
		case doctor.OK, doctor.Fixed:
			passed++
		case doctor.Skipped:
			skipped = append(skipped, outcome.Check)
		case doctor.Warning, doctor.Broken:
		}
	}
	verdict := "Not healthy"
	if report.Healthy {
		verdict = "Healthy"
	}
	sentence := fmt.Sprintf("%s: %d of %s passed", verdict, passed, text.Count(len(report.Checks), "check"))
	if skipped != nil {
		sentence += "; skipped " + strings.Join(skipped, ", ")
	}
	p.say("", sentence)
	width := len(doctor.Warning)
	for _, f := range report.Findings {
		p.beside(pad(string(f.Status), width), "", text.Line(f.Check+": "+f.Problem))
		if f.Fix != "" {
			p.line(pad("", width) + gap + p.paint(cyan, text.Line(f.Fix)))
		}
	}
}
