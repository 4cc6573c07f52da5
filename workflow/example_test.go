package workflow_test

import (
	"fmt"
	"log"
	"os"
	"os/exec"

	"github.com/stint/stint/gitstore"
	"github.com/stint/stint/workflow"
)

func Example() {
	dir, _ := os.MkdirTemp("", "example")
	defer os.RemoveAll(dir)
	_ = exec.Command("git", "init", dir).Run()

	repo, err := gitstore.Discover(dir)
	if err != nil {
		log.Panic(err)
	}
	tracker := workflow.Open(repo, workflow.Options{})
	defer tracker.Close()
	if _, _, err := tracker.Init("planner", "demo", ""); err != nil {
		log.Panic(err)
	}

	_ = tracker.Update("planner", func(tx *workflow.Tx) error {
		_, err := tx.CreateTask(workflow.NewTask{TaskEdit: workflow.TaskEdit{Title: new("Add tables")}})
		return err
	})
	for _, agent := range []string{"dev-1", "dev-2"} {
		err := tracker.Update(agent, func(tx *workflow.Tx) error {
			_, err := tx.Claim(1, agent)
			return err
		})
		fmt.Println(agent, err)
	}
	// Output:
	// dev-1 <nil>
	// dev-2 task 1 is already claimed by dev-1
}
