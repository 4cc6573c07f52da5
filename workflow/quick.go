package workflow

import (
	"github.com/stint/stint/workflow/record"
)

// ConfigureQuick changes the named one of the quick lane's settings.
func (tx *Tx) ConfigureQuick(setting string, change func(*record.QuickSettings)) error {
	return tx.configure(setting, func(p *record.Project) { change(&p.Quick) })
}
