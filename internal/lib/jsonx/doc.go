// Package jsonx encodes JSON as stint writes it, and works on JSON whose shape is
// not known in advance. It touches no file.
//
// stint links three JSON libraries. Use this package or encoding/json, unless the
// reason for another applies:
//
//   - encoding/json is the default, and supplies [encoding/json.RawMessage].
//   - go-json-experiment, the second version of that package, encodes records and
//     replies and reads plan files. With it, "plan import" of the benchmark's
//     100,000 tasks takes 2.8 s of CPU time and 487 MB. With encoding/json it takes
//     4.0 s and 703 MB, against a target of 500 MB (medians of 9 alternating runs
//     on 2 cores, both with the default collector). Hot commands gain little:
//     "task list" of 10,000 takes 22 ms in place of 24.
//     The importers use its tokenizer to split the exports of other trackers.
//   - hujson edits clients' settings files for package scaffold. They may hold
//     comments and trailing commas, which the others refuse, and every byte that
//     is the user's must stay.
//
// Only tests and the benchmarks use gjson.
package jsonx
