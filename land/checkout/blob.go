package checkout

// Contents returns the file on one side of a change. It reports false if there is none, if it is a
// submodule, or if this clone lacks it.
func (s *Session) Contents(entry string) (data string, found bool) {
	if entry == "" || IsSubmodule(entry) || !s.Has(objectOf(entry)) {
		return "", false
	}
	blob, err := s.code.Blob(objectOf(entry))
	s.Fail(err)
	return string(blob), err == nil
}

// BlobID returns git's hash of a file's contents.
func (s *Session) BlobID(data []byte) string { return s.code.BlobID(data) }

// PutBlob gives the clone a file's contents.
func (s *Session) PutBlob(data []byte) { s.code.PutBlob(data) }
