package fixedfile

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"testing"
)

func TestReadsAreAlikeBeforeAndAfterMapping(t *testing.T) {
	path := filepath.Join(t.TempDir(), "file")
	if err := os.WriteFile(path, []byte("0123456789"), 0o444); err != nil {
		t.Fatal(err)
	}
	f, err := Open(path)
	if err != nil {
		t.Fatal(err)
	}
	part := make([]byte, 4)
	for read := range plainReads {
		if n, err := f.ReadAt(part, 3); string(part[:n]) != "3456" || err != nil {
			t.Fatalf("read %d gave %q, %v", read, part[:n], err)
		}
		if n, err := f.ReadAt(part, 8); string(part[:n]) != "89" || !errors.Is(err, io.EOF) {
			t.Fatalf("read %d at the end gave %q, %v", read, part[:n], err)
		}
	}
	if f.mapped == nil {
		t.Error("the file was never mapped")
	}
	if err := f.Close(); err != nil {
		t.Error(err)
	}
}
