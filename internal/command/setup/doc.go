// Package setup declares the commands that install, describe, configure, upgrade and
// remove stint in a project. They may create a repository, write the scaffold's files and
// replace the binary.
package setup
