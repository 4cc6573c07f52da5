package gitstore_test

import (
	"fmt"
	"log"
	"os"
	"os/exec"

	"github.com/stint/stint/gitstore"
)

func Example() {
	dir, _ := os.MkdirTemp("", "example")
	defer os.RemoveAll(dir)
	_ = exec.Command("git", "init", dir).Run()

	repo, err := gitstore.Discover(dir)
	if err != nil {
		log.Panic(err)
	}
	store := gitstore.Open(repo, gitstore.Options{})
	defer store.Close()

	commit, err := store.Update(func(tx *gitstore.Tx) error {
		tx.Message = gitstore.Message{Author: "dev-1", Subject: "say hello"}
		tx.Write("greetings/first.txt", []byte("hello"))
		return nil
	})
	if err != nil {
		log.Panic(err)
	}

	snapshot, _ := store.At(commit)
	data, _ := snapshot.Read("greetings/first.txt")
	fmt.Println(string(data))
	// Output: hello
}
