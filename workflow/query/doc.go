// Package query is the language that picks and orders tasks, such as
// "label:api -label:wontfix assignee:@me sort:due login". docs/reference/queries.md describes it.
//
// [Compile] parses a text into terms, and turns each into a test on the index's columns.
// [Query.Rows] runs the tests on one group of tasks after another, and reads the rows of
// those that it lists. This package only reads.
package query
