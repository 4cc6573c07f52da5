package brief

import "github.com/stint/stint/workflow/record"

// Each ending closes with a JSON object that means nothing. The supervisor reads the last object of a reply,
// so an agent that only echoes its brief gives no verdict and no plan, whatever the fence holds.
const (
	question = "If only a person can unblock you, end with `{\"question\": \"…\"}`."

	verdictForm = "`{\"verdict\": \"approve\" or \"reject\", \"body\": \"…\"}`"
	noVerdict   = "Anything else, such as `{\"verdict\": \"none\"}`, approves nothing."
	noPlan      = "A partial plan, such as `{\"phases\": []}`, is refused."
	nothingMore = "With nothing to tell users, end with `{\"changelog\": \"\"}`."
	asProse     = "Write the result as prose, and not as JSON such as `{\"result\": \"…\"}`."

	handOff = "Leave your edits in this directory, uncommitted, and stop. The gates are then run and your change " +
		"is reviewed, so run them yourself first. You need not call stint. To report other work, " +
		"`stint task create \"TITLE\"`, or else say it in your last message.\n"
	changelog = "End your last message with a line for the changelog: `{\"changelog\": \"added: …\"}` " +
		"(or changed, fixed, removed, deprecated, security).\n"
	defectForm = "`{\"verdict\": \"reject\", \"task\": ID, \"body\": \"…\"}`"
)

// ending tells a supervised agent how to end.
func (o Order) ending() string {
	switch {
	case o.advises():
		return "Your last message is the result, and is kept whole.\n" + question + " " + asProse
	case o.Role == record.TesterAgent:
		return handOff + "If the tested work is wrong, keep the failing test and end with " + defectForm +
			", giving the input, what you expected and what happened.\n" + question + " " + nothingMore
	case o.Holder:
		return handOff + changelog + question + " " + nothingMore
	case o.Role == record.PlannerAgent:
		return "This checkout is thrown away. End your last message with the whole plan, as one JSON object.\n" +
			question + " " + noPlan
	}
	return o.standpoint() + " End your last message with " + verdictForm +
		". The body is all that the author will see: every finding, or else what you checked.\n" +
		question + " " + noVerdict
}

func (o Order) standpoint() string {
	if o.Role == record.PlanReviewerAgent {
		return "This checkout has the code as it is before the plan, and is thrown away."
	}
	return "This checkout has the change applied, and is thrown away. The gates have passed."
}

// reminder is the ending for an agent that has read it before.
func (o Order) reminder() string {
	switch {
	case o.advises():
		return "Go on. Your last message is the whole result. " + asProse
	case o.Role == record.TesterAgent:
		return "Go on, and stop without committing. For a defect, end with " + defectForm + ". " + nothingMore
	case o.Holder:
		return "Go on, answer every point, and stop without committing. End as before. " + nothingMore
	case o.Role == record.PlannerAgent:
		return "End with the whole plan, as one JSON object. " + noPlan
	}
	return "End with " + verdictForm + ". " + noVerdict
}
