package gitstore

// BlobID returns the name that a file with these contents has.
func (c *Code) BlobID(data []byte) string {
	return c.repo.hashSize().object(blobKind, data).id.String()
}

// PutBlob makes a file's contents an object.
func (c *Code) PutBlob(data []byte) string { return c.put(blobKind, data) }
