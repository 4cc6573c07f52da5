package command

import (
	"bufio"
	"fmt"
	"os"

	"golang.org/x/term"

	"github.com/stint/stint/internal/lib/text"
	"github.com/stint/stint/workflow/record"
)

// Asker returns a function that puts a question to the person at the terminal, or nil if there is none.
// It takes anything but a yes, and an interrupt too, as a no.
func (c *Call) Asker() func(question string) bool {
	stdin, isFile := c.Stdin.(*os.File)
	if c.Terminal == nil || !isFile || !term.IsTerminal(int(stdin.Fd())) {
		return nil
	}
	answers := bufio.NewReader(stdin)
	return func(question string) bool {
		if c.Context.Err() != nil {
			return false
		}
		fmt.Fprintf(c.Terminal, "%s [y/N] ", text.Line(question))
		answer := make(chan string, 1)
		go func() {
			line, _ := answers.ReadString('\n')
			answer <- record.Normalize(line)
		}()
		select {
		case word := <-answer:
			return word == "y" || word == "yes"
		case <-c.Context.Done():
			return false
		}
	}
}
