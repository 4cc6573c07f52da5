package gitstore

import (
	"crypto/sha1"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"hash"
	"strconv"
)

// An ID names a git object. It holds the raw hash; the zero value names nothing.
type ID string

// ParseID reads a full hexadecimal object name.
func ParseID(text string) (ID, error) {
	raw, err := hex.DecodeString(text)
	if err != nil || len(raw) != sha1.Size && len(raw) != sha256.Size {
		return "", fmt.Errorf("%q is not an object name", text)
	}
	return ID(raw), nil
}

// String returns the name as git prints it.
func (id ID) String() string { return hex.EncodeToString([]byte(id)) }

// A kind is an object type, numbered as in a pack.
type kind byte

const (
	commitKind kind = 1
	treeKind   kind = 2
	blobKind   kind = 3
)

var kindNames = [...]string{commitKind: "commit", treeKind: "tree", blobKind: "blob"}

func (k kind) String() string {
	if int(k) < len(kindNames) && k != 0 {
		return kindNames[k]
	}
	return "object of another type"
}

func kindNamed(name string) kind {
	for k, known := range kindNames {
		if name == known {
			return kind(k)
		}
	}
	return 0
}

type object struct {
	id   ID
	kind kind
	data []byte
}

// header returns the prefix that is hashed and stored with the data.
func (o object) header() []byte {
	return append(strconv.AppendInt([]byte(o.kind.String()+" "), int64(len(o.data)), 10), 0)
}

// A hashSize is the length of a repository's object names, which also says
// which function makes them.
type hashSize int

func (size hashSize) hasher() hash.Hash {
	if size == sha256.Size {
		return sha256.New()
	}
	return sha1.New()
}

func (size hashSize) object(k kind, data []byte) object {
	o := object{kind: k, data: data}
	h := size.hasher()
	h.Write(o.header())
	h.Write(data)
	o.id = ID(h.Sum(nil))
	return o
}
