package main

import "log"

func printPeak([]string) { log.Fatal("bench: peak memory is not measured on Windows") }

func settle() {}
