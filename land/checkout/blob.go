package checkout

// Contents returns a file that one of this clone's trees has. It reports false if there is none, or a submodule.
func (s *Session) Contents(entry string) (data string, found bool) {
	data, found, err := s.readFile(entry)
	s.Fail(err)
	return data, found
}

// RecordedContents is Contents for a version that only a record names, and so may be nowhere to be had.
func (s *Session) RecordedContents(entry string) (data string, found bool) {
	data, found, _ = s.readFile(entry)
	return data, found
}

func (s *Session) readFile(entry string) (data string, found bool, _ error) {
	if entry == "" || IsSubmodule(entry) || s.err != nil {
		return "", false, nil
	}
	blob, err := s.code.Blob(objectOf(entry))
	return string(blob), err == nil, err
}

// BlobID returns git's hash of a file's contents.
func (s *Session) BlobID(data []byte) string { return s.code.BlobID(data) }

// PutBlob gives the clone a file's contents.
func (s *Session) PutBlob(data []byte) { s.code.PutBlob(data) }
